rule sample_network:
    input:
        key=key("sample_network"),
    output:
        cases=CASES,
    log:
        "logs/{study}/tables/{source}/{first}-{last}.log",
    wildcard_constraints:
        study=folders("validation"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="validation.cases:draw",
        network=lambda wildcards: config["networks"].get(wildcards.source, {}),
        sizes=setting("rows"),
        folds=setting("folds"),
        probes=setting("probes"),
        seed=config["seed"],
    script:
        STEP


rule validation:
    """Which measure picks the right learner, on networks whose graph is known."""
    input:
        advice=batches(rules.advise.output.advice, "validation"),
        swept=swept("validation", lambda study: batches(rules.advise.output.measures, study)),
        provenance="results/validation/provenance.json",
        key=key("validation"),
    output:
        regret="results/validation/regret.tsv",
        summary=shown("results/validation/summary.tsv", "regret"),
        learners=shown("results/validation/learners.tsv"),
        calibration="results/validation/calibration.tsv",
        arrow_calibration="results/validation/arrow_calibration.tsv",
        regret_figure=figure("results/validation/figures/regret"),
        reliability=figure("results/validation/figures/reliability"),
        sweep=sweep_outputs("validation"),
    log:
        "logs/validation/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="validation.tables:tabulate",
        controls=controls("validation"),
        resamples=config["resamples"],
        seed=config["seed"],
        sweep=SWEEPS["validation"],
    script:
        STEP
