rule read_real_table:
    input:
        key=key("read_real_table"),
    output:
        cases="results/real/tables/{source}/{first}-{last}.npz",
    log:
        "logs/real/tables/{source}/{first}-{last}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="real.cases:read",
        rows=config["real"]["rows"],
        folds=config["real"]["folds"],
        probes=config["real"]["probes"],
        seed=config["seed"],
    script:
        STEP


rule real:
    """Learners and measures on real tables."""
    input:
        advice=batches(rules.advise.output.advice, "real"),
        provenance="results/real/provenance.json",
        key=key("real"),
    output:
        accuracy=shown("results/real/accuracy.tsv", "real"),
        measures=shown("results/real/measures.tsv", "real"),
        arrows_figure=figure("results/real/figures/arrows", "real"),
        measures_figure=figure("results/real/figures/measures", "real"),
    log:
        "logs/real/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="real.tables:tabulate",
        controls=controls("real"),
    script:
        STEP
