# Time series, repeated visits and hidden causes, beside the peers that are made for them.
#   snakemake --cores 2 benchmark --configfile config/misleading.yaml

benchmark:
  scenarios: [series, visits, hidden]
  rows: [1000, 2000]
  repeats: 10
  learners: [consensus, flop, pcmci, fci]
