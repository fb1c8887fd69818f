rule read_real_table:
    input:
        key=key("read_real_table"),
    output:
        cases=CASES,
    log:
        "logs/{study}/tables/{source}/{first}-{last}.log",
    wildcard_constraints:
        study=folders("real"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="real.cases:read",
        rows=setting("rows"),
        folds=setting("folds"),
        probes=setting("probes"),
        seed=config["seed"],
    script:
        STEP


rule real:
    """Learners and measures on real tables."""
    input:
        advice=batches(rules.advise.output.advice, "real"),
        swept=swept("real", lambda study: batches(rules.advise.output.measures, study)),
        provenance="results/real/provenance.json",
        key=key("real"),
    output:
        accuracy=shown("results/real/accuracy.tsv", "real"),
        measures=shown("results/real/measures.tsv", "real"),
        arrows_figure=figure("results/real/figures/arrows", "real"),
        measures_figure=figure("results/real/figures/measures", "real"),
        sweep=sweep_outputs("real"),
    log:
        "logs/real/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="real.tables:tabulate",
        controls=controls("real"),
        sweep=SWEEPS["real"],
    script:
        STEP
