# Writes kinds.RData, with base R alone.
squares <- (1:40)^2 / 7
d <- data.frame(plain = sin(1:40))
d$series <- ts(squares, start = 1990, frequency = 12)
d$scaled <- scale(squares)
d$day <- structure(c(NA, 18000L + 1:39), class = c("IDate", "Date"))
d$rating <- structure(rep(c(1, 2, 3, 1), 10), labels = c(low = 1, medium = 2, high = 3),
                      class = c("haven_labelled", "vctrs_vctr", "double"))
d$moment <- as.POSIXct("2021-03-01 00:00", tz = "Europe/Berlin") + 86400 * (1:40)
increment <- function(x) x + 1
save(d, increment, file = "kinds.RData")
