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

questions:
  datasets: [zoo]
  learners: [k2ga-small, hc-bic]
  queries: 4

ranking:
  variables: [10]
  noise: [0, 0.05]
  instances: 1
  rows: 100

validation:
  networks: [asia, medium-weak]
  rows: [200]
  repeats: 1
  learners: [k2ga-small, hc-bic, miic, empty]
  folds: 3
  probes: 4
  twins: 2

real:
  tables: [gbsg2, nhefs]
  peers: [partial-correlation]
  rows: 150
  learners: [k2ga-small, hc-bic]
  folds: 2
  probes: 4
  twins: 0
  subsets: 1

guided:
  systems: [gp]
  variables: [10]
  noise: [0.05]
  instances: 1
  rows: 100
  learners: [guided-quick, gaussian-hc]
  rankers: [lr, tuned]
  network_samples: 1
  ranker_probes: 2
  wide: 12

benchmark:
  scenarios: [mixed-gaps]
  rows: [100, 200]
  repeats: 2
  learners: [orders, hc-bic]

readings:
  datasets: [zoo]
  parents: [1]
  queries: 4
  bins: [3]
  max_parents: [3]
  effort: [1]
  probes: [shared]
