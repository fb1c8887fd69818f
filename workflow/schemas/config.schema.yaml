$schema: https://json-schema.org/draft/2020-12/schema
description: Blanketbench's config. The defaults are in config/config.yaml.

$defs:
  name: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
  count: &count {type: integer, minimum: 1}
  list: &list {type: array, minItems: 1, uniqueItems: true}
  names: &names {<<: *list, items: *name}
  section: &section {type: object, additionalProperties: false}
  sweep-of-counts: &counts {type: [integer, array], minimum: 1, items: *count}
  sweep-from-zero: &from-zero {type: [integer, array], minimum: 0, items: {type: integer, minimum: 0}}
  impact: &impact {enum: [median, shuffle]}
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
        generations: {<<: *from-zero, description: Generations of the genetic search}
        population: {<<: *counts, description: Individuals in a generation}
        max_parents: {<<: *from-zero, description: Most parents of a node}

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

  ranking:
    <<: *section
    description: The study of Kronberger et al.
    properties:
      <<: *generated
      rankers: {<<: *names, description: Rankers to run}
      discount: {description: NDCG's discount, enum: [jarvelin, sklearn]}
