resamples: 20
learners:
  flop: {function: "mine.py:flop"}
  climb: {method: hill-climbing, score: [bic, aic]}
networks:
  tiny: {variables: 5, density: 1, strength: 3}
validation: {networks: [tiny], rows: [100], repeats: 1, learners: [hc-bic, empty], folds: 2, probes: 2}
evaluate:
  table: garden.csv
  knowledge: {tiers: [[rain], [soil]]}
  learners: [flop, climb, empty]
  rankers: []
  rows: 1000
  folds: 2
  probes: 2
  ranker_probes: 2
  notes: []
