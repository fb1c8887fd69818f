# What the studies select from by name. Your own config adds to these, or changes them.
# The built-in learners and pgmpy's networks need no entry. README.md explains each key.

datasets:
  zoo: {uci: 111}
  lymphography: {uci: 63}
  sonar: {uci: 151, bins: 3}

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

networks: # such as mine: {bif: path/to/mine.bif}
  sparse-strong: {variables: 25, density: 1, strength: 3}
  dense-medium: {variables: 15, density: 2, strength: 1.5}
  medium-weak: {variables: 20, density: 1.5, strength: 0.8}

scenarios: # such as mine: {table: data.csv, truth: edges.csv}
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
  sachs-cells: {real: sachs} # `sachs` itself is the network that was fitted to them
  messy: {graph: erdos-renyi, variables: 12, mechanism: mixed, factors: 2, weak: 0.08, uneven: 0.25, reliability: 0.8}
