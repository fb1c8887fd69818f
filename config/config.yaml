# yaml-language-server: $schema=schema.json
# Every setting at its default: the papers' scale. Edit this, or give --configfile a file
# of your own with only what differs. The catalogues are in catalogues.yaml.

seed: 0 # Each task's seed derives from this and its own keys
resamples: 1000 # Resamples for each bootstrap interval
download: false # Fetch the paper's tables from UCI, and check them
impact: median # What replaces an input to measure its impact
timeout: 600.0 # Seconds for one run of a learner in a comparison

# Holness's Markov blanket retrieval.
mbr:
  datasets: [zoo, lymphography, sonar] # The tables to plant probes in
  learners: [k2ga-small, k2ga-large] # The learners to run
  parents: [1, 2, 3] # The values of k, a probe's parents
  queries: 100 # Probes for each of the 11 values of α
  folds: 5 # Training folds; with 1, every row is used
  seeds: 10 # Runs for each probe and fold
  batch: 220 # Probes in one job; it never changes a result

# The questions that Holness left open.
questions:
  datasets: [zoo, lymphography, sonar] # The tables to plant probes in
  learners: [k2ga-large, k2, hc-bic, hc-bdeu, hc-aic, miic, orders] # The learners to run
  queries: 40 # Probes for each of the 11 values of α

# Holness's Table 2 under other readings of the paper. Each differs from ours in one key.
readings:
  datasets: [zoo, lymphography, sonar] # The tables to plant probes in
  parents: [1, 2, 3] # The values of k
  queries: 100 # Probes for each α, which get one graph each
  bins: [3, 2, 5] # Bins for each real column
  max_parents: [3, 2, 5] # Most parents of a node
  effort: [1.0, 0.1, 0.0] # The share of generations that run
  domain: [disjoint, merged] # Whether a probe keeps its parents' states apart
  probes: [shared, fresh] # Whether both searches meet the same probes

# The relevance rankings of Kronberger et al.
ranking:
  systems: [linear, gp] # Families of mechanisms
  variables: [10, 20, 50, 100] # Variables of a system
  noise: [0.0, 0.01, 0.05, 0.1, 0.2] # Noise ratios
  instances: {'10': 6, '20': 3, '50': 2, '100': 1} # Systems in a cell, or for each size; an unlisted size gets 1
  rows: 250 # Rows of each system
  rankers: [lr, sr, rf, gpr, gpr-unit, tuned] # The rankers to run
  discount: jarvelin # NDCG's discount

# Which measure picks the right learner.
validation:
  networks: [asia, sachs, child, insurance, alarm, hepar2, sparse-strong, dense-medium, medium-weak] # From the catalogue, or pgmpy's
  rows: [200, 1000, 5000] # Rows of a sample
  repeats: 3 # Samples of each size
  learners: [orders, k2ga-small, k2ga-large, k2, hc-bic, hc-bdeu, hc-aic, tabu, miic, empty, random] # The learners to run
  folds: 5 # Folds for the held-out measures
  probes: 12 # Probes for each learner
  twins: 4 # Tables drawn from plausible graphs, for `twin_f1`

# Learners and measures on real tables.
real:
  tables: [rhc, nhefs, nsw_cps, gbsg2, abalone, auto_mpg, algerian, sachs, syntren1, syntren2, syntren3, syntren4, syntren5, dream4_1, dream4_2, petshop_low] # Those whose order or graph is known
  rows: 5000 # The learners get a sample of so many
  learners: [orders, flop, bnlearn-tabu, gaussian-pc, direct-lingam, hc-bic, k2ga-small, guided-quick, empty] # The learners to run
  peers: [genie3, partial-correlation, andrey-boss] # Further learners, run once on each table whose graph is known
  folds: 3 # Folds for the held-out measures
  probes: 8 # Probes for each learner
  twins: 2 # Tables drawn from plausible graphs, for `twin_f1`
  subsets: 3 # Subsets of the columns, for self-compatibility

# Continuous graphs from relevance rankings.
guided:
  systems: [linear, gp, piecewise] # Families of mechanisms
  variables: [20, 50, 100] # Variables of a system
  noise: [0.05, 0.2] # Noise ratios
  instances: {'20': 3, '50': 2, '100': 1} # Systems in a cell, or for each size; an unlisted size gets 1
  rows: 250 # Rows of each system
  learners: [guided, gaussian-pc, gaussian-hc, glasso, k2ga-large, orders, consensus] # The others are compared with the first
  bins: 3 # Bins for the learners of categories
  gaussian_networks: [ecoli70] # pgmpy's Gaussian networks
  network_samples: 5 # Samples of each
  rankers: [lr, rf, gpr, tuned] # Those that probes choose among
  ranker_probes: 12 # Probes for each ranker
  wide: 200 # Variables, for K2GA with and without candidates

# Any learners on any scenarios.
benchmark:
  scenarios: [mixed, mixed-gaps, selective-gaps, one-category, ratings, skewed, dense, skewed-noise, curved, ecoli70, child] # From the catalogue, or pgmpy's networks
  rows: [250, 1000] # Rows of a sample
  repeats: 5 # Samples of each size
  learners: [flop, bnlearn-tabu, bnlearn-sem, boss, direct-lingam, hc-bic, orders, consensus] # The learners to run
  baseline: null # The others are compared with it, or the first

# Your own table. `blanketbench evaluate` writes this section from its flags.
evaluate:
  budget: standard # How many learners, rows, folds and probes
  truth: null # A known graph to score against
  time: null # The rows are a series, in the order of this column
  lags: null # The longest lag, in time steps; by default chosen from the data
  group: null # Compare rows only within each person, site or batch (fixed effects)
  cluster: null # Cluster the standard errors by this column
  weights: null # The column of sampling weights
  event: null # The event indicator, where the outcome is a censored time to event
  event_value: null # The indicator's value that means the event, and not censoring
  intervened: null # A column that names each row's intervention targets, or indicators with theirs
  context: [] # Context variables, such as sites or conditions, with unknown targets
  outcome: null # Find what predicts this column, and what affects it
  exposure: null # Estimate this column's effect on the outcome
  dag: null # Your own causal graph, to test against the data
  hidden: false # Allow for unmeasured confounders
  adjust: [] # Covariates: they came before the exposure, and are adjusted for
  adjust_all: false # All other columns came before the exposure: adjust for them
  estimand: ate # The average effect in all rows, in the exposed, or with overlap weights
  by: null # Also give the effect in each subgroup of this column
  horizon: null # Compare risks by this time; by default chosen from the data
  instrument: null # An instrument: it affects the outcome only through the exposure
  set: {} # Simulate an intervention that sets this column to this value
  learners: null # The learners to compare
  rankers: null # The rankers, for a continuous table
  rows: null # The learners get a sample of so many
  folds: null # Folds for the held-out measures
  probes: null # Probes for each learner
  ranker_probes: null # Probes for each ranker
  notes: null # For the report: what was left out
  table: null # A path or a UCI id
  reading: {} # How it is read
  knowledge: {} # What is known of its graph
