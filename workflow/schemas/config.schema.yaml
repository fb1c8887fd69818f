$schema: https://json-schema.org/draft/2020-12/schema
description: Blanketbench's config. The defaults are in config/config.yaml.

$defs:
  name: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
  count: &count {type: integer, minimum: 1}
  list: &list {type: array, minItems: 1, uniqueItems: true}
  names: &names {<<: *list, items: *name}
  section: &section {type: object, additionalProperties: false}
  impact: &impact {enum: [median, shuffle]}
  folds: &folds {description: Folds for held-out measures, type: integer, minimum: 2}
  probes: &probes {description: Probes for each learner, type: integer, minimum: 2}
  texts: &texts {type: array, items: {type: string}}
  pairs: &pairs {type: array, items: {<<: *texts, minItems: 2, maxItems: 2}}
  generated: &generated
    systems: {<<: *list, description: Families of mechanisms, items: {enum: [linear, gp, piecewise]}}
    variables: {<<: *list, description: Sizes of systems, items: {type: integer, minimum: 4, maximum: 1000}}
    noise: {<<: *list, description: Noise ratios, items: {type: number, minimum: 0, exclusiveMaximum: 1}}
    instances:
      description: Systems in a cell, for all sizes or for each
      type: [integer, object]
      minimum: 1
      additionalProperties: *count
    rows: {description: Rows of each system, type: integer, minimum: 20, maximum: 5000}

<<: *section
properties:
  seed: {description: Every other seed derives from it, type: integer, minimum: 0}
  resamples: {<<: *count, description: Resamples for a bootstrap interval}
  download: {description: Fetch the paper's tables from UCI, type: boolean}
  impact: {<<: *impact, description: What replaces an input to measure its impact}
  timeout: {description: Seconds for one run of a learner, type: number, exclusiveMinimum: 0}

  datasets:
    description: UCI tables by name
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *section
      required: [uci]
      properties:
        uci: {<<: *count, description: The repository's id}
        bins: {description: Bins for each real column, type: integer, minimum: 2}
        sha256: {description: The table's expected checksum, type: string, pattern: "^[0-9a-f]{64}$"}

  learners:
    description: Learners by name. A list of values makes a sweep.
    type: object
    propertyNames: {<<: *name, not: {enum: [consensus, recommended, best-fixed]}}
    additionalProperties:
      type: object
      properties:
        method: {description: A built-in method, type: [string, array], items: {type: string}}
        function: {description: "FILE.py:FUNCTION or module:FUNCTION", type: string, pattern: "^.+:\\w+$"}
        command: {description: "A program that reads {table} and writes {edges}", type: string}
        continuous: {description: Give a function or command the unbinned columns, type: boolean}
        as-is: {description: "Give it each column on its own scale, with its gaps", type: boolean}
        # The built-in methods' options follow from their specs.

  networks:
    description: Known networks by name, from a BIF file or drawn at random
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *section
      if: {required: [bif]}
      then: {maxProperties: 1}
      else: {required: [variables, density, strength]}
      properties:
        bif: {description: Path of a BIF file, type: string}
        variables: {description: Nodes of a random network, type: integer, minimum: 3, maximum: 1000}
        density: {description: Mean parents of a node, type: number, minimum: 0}
        strength: {description: Typical effect of a parent on log odds, type: number, minimum: 0}

  scenarios:
    description: Sources of tables with a known graph. A list of values makes a sweep.
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *section
      properties:
        graph: {description: A kind of random graph, enum: [erdos-renyi, scale-free]}
        network: {description: One of pgmpy's networks, type: string}
        bif: {description: Path of a BIF file, type: string}
        table: {description: Path of a table, type: string}
        truth: {description: Path of that table's true edges, type: string}
        variables: {description: Nodes of a random graph, type: integer, minimum: 2, maximum: 1000}
        degree: {description: Mean edges at a node, type: number, minimum: 0}
        mechanism: {description: How a child follows its parents, enum: [linear, gp, piecewise, discrete, ratings, mixed]}
        noise: {description: Of real columns and ratings, enum: [gaussian, uniform, laplace, exponential, gumbel]}
        categories: {description: Columns that are categories whatever the mechanism, type: integer, minimum: 0}
        lags: {description: Makes a time series whose edges have up to this lag, type: integer, minimum: 0, maximum: 20}
        hidden: {description: Causes of two columns each that the table lacks, type: integer, minimum: 0, maximum: 1000}
        intervened: {description: Columns that an experiment sets in turn, type: integer, minimum: 0, maximum: 1000}
        context: {description: Sites that shift a third of the columns, type: integer, minimum: 0, maximum: 50}
        factors: {description: Hidden causes of about half the columns each, type: integer, minimum: 0, maximum: 100}
        weak: {description: Typical weight of the edges that the graph lacks, type: number, minimum: 0, maximum: 1}
        uneven: {description: How much the size of the noise follows the parents, type: number, minimum: 0, maximum: 2}
        reliability: {description: Share of a real column's variance that is no error of reading, type: number, exclusiveMinimum: 0, maximum: 1}
        floor: {description: Share of values that a third of the real columns read as their least, type: number, minimum: 0, maximum: 0.9}
        selection: {description: How much being sampled follows a row's values, type: number, minimum: 0}
        visits: {description: Rows in a group with its own level of each real column, type: integer, minimum: 1}
        skew: {description: Deviation of a real column's logarithm, type: number, minimum: 0, maximum: 5}
        gaps: {description: Share of cells that are blank, type: number, minimum: 0, maximum: 0.9}
        gap_cause: {description: What gaps depend on, enum: [random, column]}
        bins: {description: Bins for learners of categories, type: integer, minimum: 2, maximum: 50}

  rankers:
    description: Rankers by name
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *section
      required: [regressor]
      properties:
        regressor: {description: Import path of a regressor class, type: string, pattern: "^\\w+(\\.\\w+)+$"}
        options: {description: Keywords for that class, type: object}
        runs: {<<: *count, description: Fits whose impacts are averaged}
        impact: {<<: *impact, description: Overrules the top-level key}

  mbr:
    <<: *section
    description: Holness's study
    properties:
      datasets: {<<: *names, description: Tables to probe}
      learners: {<<: *names, description: Learners to run}
      parents: {<<: *list, description: Parents of a probe, items: *count}
      queries: {<<: *count, description: Probes for each alpha}
      folds: {<<: *count, description: Training folds; 1 uses every row}
      seeds: {<<: *count, description: Runs for each probe and fold}
      batch: {<<: *count, description: Probes in one job}

  questions:
    <<: *section
    description: Holness's open questions
    properties:
      datasets: {<<: *names, description: Tables to probe}
      learners: {<<: *names, description: Learners to run}
      queries: {<<: *count, description: Probes for each alpha}

  ranking:
    <<: *section
    description: The study of Kronberger et al.
    properties:
      <<: *generated
      rankers: {<<: *names, description: Rankers to run}
      discount: {description: NDCG's discount, enum: [jarvelin, sklearn]}

  validation:
    <<: *section
    description: Which measure picks the right learner
    properties:
      networks: {<<: *names, description: "Networks to sample: pgmpy's, or from the catalogue"}
      rows: {<<: *list, description: Sample sizes, items: {type: integer, minimum: 20, maximum: 1000000}}
      repeats: {<<: *count, description: Samples of each network and size}
      learners: {<<: *names, description: Learners to choose among}
      folds: *folds
      probes: *probes
      twins: {description: Tables drawn from plausible graphs, type: integer, minimum: 0}

  real:
    <<: *section
    description: Learners and measures on real tables
    properties:
      tables: {<<: *names, description: Tables from resources/studies}
      rows: {description: Most rows of a table, type: integer, minimum: 20}
      learners: {<<: *names, description: Learners to run beside the consensus}
      folds: *folds
      probes: *probes
      twins: {description: Tables drawn from plausible graphs, type: integer, minimum: 0}
      subsets: {<<: *count, description: Subsets of the columns to learn again}

  guided:
    <<: *section
    description: Learning continuous graphs from rankings
    properties:
      <<: *generated
      learners: {<<: *names, description: Learners to run; the others are compared with the first}
      bins: {description: Bins for learners of categories, type: integer, minimum: 2}
      gaussian_networks: {<<: *names, minItems: 0, description: pgmpy's Gaussian networks to sample}
      network_samples: {<<: *count, description: Samples of each}
      rankers: {<<: *names, description: Rankers that probes choose among}
      ranker_probes: {<<: *probes, description: Probes for each ranker}
      wide: {description: Variables for the test of candidates, type: integer, minimum: 12, maximum: 1000}

  benchmark:
    <<: *section
    description: Any learners on any scenarios
    properties:
      scenarios: {<<: *names, description: "From the catalogue, or pgmpy's networks"}
      rows: {<<: *list, description: Sample sizes, items: {type: integer, minimum: 20, maximum: 1000000}}
      repeats: {<<: *count, description: Tables of each scenario and size}
      learners: {<<: *names, description: Learners to score}
      baseline: {description: The learner that the others are compared with, type: [string, "null"]}

  evaluate:
    <<: *section
    description: The user's own table
    properties:
      table: {description: A path or a UCI id, type: [string, "null"]}
      truth: {description: Path of a known graph's edge list, type: [string, "null"]}
      reading:
        <<: *section
        description: The reading flags of `blanketbench inspect`
        properties:
          encoding: {type: string}
          separator: {type: string, minLength: 1, maxLength: 1}
          decimal: {enum: [".", ","]}
          sheet: {type: string}
          header: {type: boolean}
          skip_rows: {type: integer, minimum: 0}
          na: *texts
          not_na: *texts
          categorical: *texts
          continuous: *texts
          exclude: *texts
          missing: {enum: [auto, drop, category]}
          bins: {type: integer, minimum: 2, maximum: 50}
          order: {type: object, additionalProperties: *texts}
      knowledge:
        <<: *section
        description: What is known of the graph
        properties:
          required: *pairs
          forbidden: *pairs
          tiers: {type: array, items: *texts}
          first: *texts
          last: *texts
      time: {description: The column that orders the rows, type: [string, "null"]}
      lags: {description: Steps that a cause may lie back, type: [integer, "null"], minimum: 1, maximum: 499}
      group: {description: The column that says which rows belong together, type: [string, "null"]}
      cluster: {description: The column of clusters, type: [string, "null"]}
      weights: {description: The column of sampling weights, type: [string, "null"]}
      event: {description: The column that says whether follow-up ended in the event, type: [string, "null"]}
      horizon: {description: The time by which risks are compared, type: [number, "null"]}
      instrument: {description: A column that acts only through the exposure, type: [string, "null"]}
      intervened: {description: "A column of what was set, or each flag's target", type: [string, object, "null"], additionalProperties: {type: string}}
      context: {<<: *texts, description: Columns of sites or conditions}
      hidden: {description: Allow for unmeasured causes, type: boolean}
      outcome: {description: The column to estimate effects on, type: [string, "null"]}
      exposure: {description: The cause to lead with, type: [string, "null"]}
      adjust: {<<: *texts, description: Columns that came before the exposure}
      adjust_all: {description: All other columns came before the exposure, type: boolean}
      estimand: {description: Whose effect, enum: [ate, att, overlap]}
      by: {description: The column to give subgroups of, type: [string, "null"]}
      dag: {description: Path of your own graph to check, type: [string, "null"]}
      budget: {description: Decides each key below that is null, enum: [quick, standard, thorough]}
      learners: {<<: *names, type: [array, "null"], description: Learners to compare}
      rankers: {<<: *names, type: [array, "null"], minItems: 0, description: "Rankers to compare, if the table is continuous"}
      rows: {description: A larger table is sampled down to this, type: [integer, "null"], minimum: 10}
      folds: {<<: *folds, type: [integer, "null"]}
      probes: {<<: *probes, type: [integer, "null"]}
      ranker_probes: {<<: *probes, type: [integer, "null"], description: Probes for each ranker}
      notes: {<<: *texts, type: [array, "null"], description: "What the budget left out, for the report"}
