resamples: 50
benchmark: {scenarios: [mixed], rows: [60], repeats: 2, learners: [hc-bic, consensus]}
evaluate:
  table: garden.csv
  budget: quick
  learners: [hc-bic, empty]
  rankers: [lr]
  outcome: moss
  exposure: rain
  dag: graph.txt
  hidden: true
  knowledge: {first: [rain]}
