# bnlearn's tabu search, alone or inside structural EM.
#   Rscript bnlearn.R TABLE EDGES SEED tabu|sem FACTORS
# FACTORS has a letter for each column: f for a factor, n for numbers.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(bnlearn))
set.seed(as.integer(arguments[3]))
kinds <- c(f = "factor", n = "numeric")[strsplit(arguments[5], "")[[1]]]
table <- read.csv(arguments[1], colClasses = unname(kinds), na.strings = "")

if (arguments[4] == "sem" && anyNA(table)) {
  graph <- structural.em(table, maximize = "tabu")
} else {
  graph <- tabu(table)
}
write.csv(arcs(graph), arguments[2], row.names = FALSE)
