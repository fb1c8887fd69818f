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

learners: {} # the built-in ones need no entry: docs/learners.md lists them

rankers:
  lr: {regressor: blanketbench.rankers.linear.LeastSquares}
  sr:
    regressor: blanketbench.rankers.symbolic.SymbolicRegression
    options: {population: 500, generations: 50, length: 25}
    runs: 5
  rf:
    regressor: blanketbench.rankers.forest.Forest
    options: {n_estimators: 50, max_samples: 0.3, max_features: 0.5}
  gpr:
    regressor: blanketbench.rankers.gaussian_process.GaussianProcess
    options: {start: sqrt}
  gpr-unit:
    regressor: blanketbench.rankers.gaussian_process.GaussianProcess
    options: {start: 1}
  gpr-converged: {regressor: blanketbench.rankers.converged_process.ConvergedProcess}
  tuned: {regressor: blanketbench.rankers.tuned.ScreenedProcess, impact: shuffle}
  additive: {regressor: blanketbench.rankers.additive.AdditiveCurves, impact: shuffle}

networks: # pgmpy's need no entry. Your own: mine: {bif: path/to/mine.bif}
  sparse-strong: {variables: 25, density: 1, strength: 3}
  dense-medium: {variables: 15, density: 2, strength: 1.5}
  medium-weak: {variables: 20, density: 1.5, strength: 0.8}

scenarios: # pgmpy's networks need no entry. Your own: mine: {table: data.csv, truth: edges.csv}
  mixed: {graph: erdos-renyi, mechanism: mixed}
  mixed-gaps: {graph: erdos-renyi, mechanism: mixed, gaps: 0.12}
  selective-gaps: {graph: scale-free, gaps: 0.12, gap_cause: column}
  one-category: {graph: erdos-renyi, categories: 1}
  ratings: {graph: erdos-renyi, mechanism: ratings}
  skewed: {graph: erdos-renyi, skew: 1}
  dense: {graph: erdos-renyi, variables: 30, degree: 8}
  skewed-noise: {graph: erdos-renyi, noise: exponential}
  curved: {graph: scale-free, mechanism: gp}
  series: {graph: erdos-renyi, variables: 10, lags: 2}
  visits: {graph: erdos-renyi, variables: 10, visits: 10}
  hidden: {graph: erdos-renyi, hidden: 5}
  intervened: {graph: erdos-renyi, variables: 12, intervened: 4}
  context: {graph: erdos-renyi, variables: 12, context: 4}
  messy: {graph: erdos-renyi, variables: 12, mechanism: mixed, factors: 2, weak: 0.08, uneven: 0.25, reliability: 0.8}

# Studies.

mbr:
  datasets: [zoo, lymphography, sonar]
  learners: [k2ga-small, k2ga-large]
  parents: [1, 2, 3]
  queries: 100 # for each of 11 values of alpha
  folds: 5
  seeds: 10
  batch: 220 # probes in one job; never changes a result

questions:
  datasets: [zoo, lymphography, sonar]
  learners: [k2ga-large, k2, hc-bic, hc-bdeu, hc-aic, miic, orders]
  queries: 40

ranking:
  systems: [linear, gp]
  variables: [10, 20, 50, 100]
  noise: [0, 0.01, 0.05, 0.1, 0.2]
  instances: {10: 6, 20: 3, 50: 2, 100: 1} # by variables, or one number for all
  rows: 250
  rankers: [lr, sr, rf, gpr, gpr-unit, tuned]
  discount: jarvelin # or sklearn

validation:
  networks: [asia, sachs, child, insurance, alarm, hepar2, sparse-strong, dense-medium, medium-weak]
  rows: [200, 1000, 5000]
  repeats: 3
  learners: [orders, k2ga-small, k2ga-large, k2, hc-bic, hc-bdeu, hc-aic, tabu, miic, empty, random]
  folds: 5
  probes: 12
  twins: 4

real:
  tables: [rhc, nhefs, nsw_cps, gbsg2, abalone, auto_mpg, algerian, sachs, syntren1, syntren2]
  rows: 5000
  learners: [orders, flop, bnlearn-tabu, gaussian-pc, direct-lingam, hc-bic, k2ga-small, empty]
  folds: 3
  probes: 8
  twins: 2
  subsets: 3

guided:
  systems: [linear, gp, piecewise]
  variables: [20, 50, 100]
  noise: [0.05, 0.2]
  instances: {20: 3, 50: 2, 100: 1}
  rows: 250
  learners: [guided, gaussian-pc, gaussian-hc, glasso, k2ga-large, orders, consensus]
  bins: 3
  gaussian_networks: [ecoli70] # from pgmpy
  network_samples: 5
  rankers: [lr, rf, gpr, tuned] # that probes choose among
  ranker_probes: 12
  wide: 200 # variables, for K2GA with and without candidates

benchmark:
  scenarios:
    [mixed, mixed-gaps, selective-gaps, one-category, ratings, skewed, dense, skewed-noise, curved, ecoli70, child]
  rows: [250, 1000]
  repeats: 5
  learners: [flop, bnlearn-tabu, bnlearn-sem, boss, direct-lingam, hc-bic, orders, consensus]
  baseline: null # the first learner

evaluate: # `blanketbench evaluate` writes this section for you
  table: null
  truth: null
  reading: {}
  knowledge: {}
  time: null
  lags: null # chosen from the data
  group: null
  cluster: null
  weights: null
  event: null
  horizon: null # chosen from the data
  instrument: null
  intervened: null
  context: []
  hidden: false
  outcome: null
  exposure: null
  adjust: []
  adjust_all: false
  estimand: ate
  by: null
  dag: null
  budget: standard # decides each key below that is null
  learners: null
  rankers: null
  rows: null
  folds: null
  probes: null
  ranker_probes: null
  notes: null
