# Every rule at small scale. It writes the same paths as the full run.

resamples: 200

rankers:
  sr: {options: {population: 100, generations: 10}, runs: 1}

mbr:
  datasets: [zoo, sonar]
  parents: [2]
  queries: 4
  folds: 2
  seeds: 2

ranking:
  variables: [10]
  noise: [0, 0.05]
  instances: 1
  rows: 100
