resamples: 50
learners:
  mine: {function: "mine.py:flop"}
benchmark: {scenarios: [mixed], rows: [60], repeats: 2, learners: [hc-bic, empty]}
evaluate:
  table: garden.csv
  budget: quick
  learners: [hc-bic, mine, empty]
  rankers: [lr]
  outcome: moss
  exposure: rain
  adjust_all: true
  reading: {na: ["?"], bins: 4}
