BENCHMARK = config["benchmark"]


rule draw_scenario:
    input:
        key=key("draw_scenario"),
    output:
        cases="results/benchmark/tables/{source}/{first}-{last}.npz",
    log:
        "logs/benchmark/tables/{source}/{first}-{last}.log",
    benchmark:
        "logs/benchmark/tables/{source}/{first}-{last}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(2000),
        runtime=doubling(15),
    params:
        step="benchmark.cases:draw",
        scenario=lambda wildcards: scenario_of(config, wildcards.source),
        sizes=BENCHMARK["rows"],
        seed=config["seed"],
    script:
        STEP


rule benchmark:
    """Any learners on any scenarios, scored against the true graphs."""
    input:
        cases=batches(CASES, "benchmark"),
        runs=batches(rules.run_learner.output.runs, "benchmark", learner=learners("benchmark")),
        scores=batches(rules.run_learner.output.scores, "benchmark", learner=learners("benchmark")),
        swept=swept(
            "benchmark",
            lambda study: batches(rules.run_learner.output.scores, study, learner=learners(study)),
        ),
        provenance="results/benchmark/provenance.json",
        key=key("benchmark"),
    output:
        accuracy="results/benchmark/accuracy.tsv",
        sortability="results/benchmark/sortability.tsv",
        summary=shown("results/benchmark/summary.tsv", "benchmark"),
        ranks=shown("results/benchmark/ranks.tsv", "benchmark"),
        curves="results/benchmark/curves.tsv",
        document="results/benchmark/tables.tex",
        typeset=multiext("results/benchmark/summary", ".md", ".tex"),
        rows=figure("results/benchmark/figures/rows", "benchmark"),
        variables=figure("results/benchmark/figures/variables", "benchmark"),
        ranks_figure=figure("results/benchmark/figures/ranks", "benchmark"),
        precision_recall=figure("results/benchmark/figures/precision_recall", "benchmark"),
        roc=figure("results/benchmark/figures/roc", "benchmark"),
        time=figure("results/benchmark/figures/time", "benchmark"),
        edges=figure("results/benchmark/figures/edges", "benchmark"),
        sweep=sweep_outputs("benchmark"),
    log:
        "logs/benchmark/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="benchmark.tables:tabulate",
        baseline=BENCHMARK["baseline"] or learners("benchmark")[0],
        variants={name: LEARNERS.names([name]) for name in BENCHMARK["learners"]},
        sweep=SWEEPS["benchmark"],
    script:
        STEP
