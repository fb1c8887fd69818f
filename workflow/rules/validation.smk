VALIDATION = config["validation"]


rule sample_network:
    input:
        key=key("sample_network"),
    output:
        cases="results/validation/tables/{source}/{first}-{last}.npz",
    log:
        "logs/validation/tables/{source}/{first}-{last}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="validation.cases:draw",
        network=lambda wildcards: config["networks"].get(wildcards.source, {}),
        sizes=VALIDATION["rows"],
        folds=VALIDATION["folds"],
        probes=VALIDATION["probes"],
        seed=config["seed"],
    script:
        STEP


rule validation:
    """Which measure picks the right learner, on networks whose graph is known."""
    input:
        advice=batches(rules.advise.output.advice, "validation"),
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
    script:
        STEP
