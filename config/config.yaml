# The papers' scale, and the default of every key. config/README.md explains each one.
# Your own file needs only what differs: mappings are merged with these, and lists replace them.

seed: 0
resamples: 1000 # for each bootstrap interval
download: false # true fetches zoo, lymphography and sonar from UCI, to the same checksums
impact: median # or shuffle: how a ranker's model is deprived of an input
timeout: 600 # seconds for one run of a learner in a comparison

# Catalogues. Each study selects from them by name.

datasets:
  zoo: {uci: 111}
  lymphography: {uci: 63}
  sonar: {uci: 151, bins: 3}

learners:
  k2ga-small: {method: k2ga, generations: 50, population: 10, max_parents: 3}
  k2ga-large: {method: k2ga, generations: 100, population: 20, max_parents: 3}
  empty: {method: empty}
  complete: {method: complete}
  random: {method: random}

rankers:
  lr: {regressor: blanketbench.rankers.linear.LeastSquares}
  sr:
    regressor: blanketbench.rankers.symbolic.SymbolicRegression
    options: {population: 500, generations: 50, length: 25}
    runs: 5
  rf:
    regressor: sklearn.ensemble.RandomForestRegressor
    options: {n_estimators: 50, max_samples: 0.3, max_features: 0.5}
  gpr:
    regressor: blanketbench.rankers.gaussian_process.GaussianProcess
    options: {start: sqrt}
  gpr-unit:
    regressor: blanketbench.rankers.gaussian_process.GaussianProcess
    options: {start: 1}
  tuned: {regressor: blanketbench.rankers.tuned.ScreenedProcess, impact: shuffle}

# Studies.

mbr:
  datasets: [zoo, lymphography, sonar]
  learners: [k2ga-small, k2ga-large]
  parents: [1, 2, 3]
  queries: 100 # for each of 11 values of alpha
  folds: 5
  seeds: 10
  batch: 220 # probes in one job; never changes a result

ranking:
  systems: [linear, gp]
  variables: [10, 20, 50, 100]
  noise: [0, 0.01, 0.05, 0.1, 0.2]
  instances: {10: 6, 20: 3, 50: 2, 100: 1} # by variables, or one number for all
  rows: 250
  rankers: [lr, sr, rf, gpr, gpr-unit, tuned]
  discount: jarvelin # or sklearn
