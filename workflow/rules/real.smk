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


rule run_peer:
    input:
        cases=CASES,
        key=key("run_peer"),
    output:
        runs="results/{study}/peers/{source}/{learner}/{first}-{last}.npz",
    log:
        "logs/{study}/peers/{source}/{learner}/{first}-{last}.log",
    benchmark:
        "logs/{study}/peers/{source}/{learner}/{first}-{last}.tsv"
    group:
        grouped(of_cases, "runs")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_cases),
        runtime=minutes(of_cases, until_timeouts),
    params:
        step="real.peers:learn",
        entry=entry,
        timeout=config["timeout"],
    script:
        STEP


rule real:
    """Learners and measures on real tables."""
    input:
        advice=batches(rules.advise.output.advice, "real"),
        peers=batches(
            rules.run_peer.output.runs,
            "real",
            sources=[name for name in config["real"]["tables"] if name in WITH_GRAPH],
            learner=LEARNERS.names(config["real"]["peers"]),
        ),
        swept=swept("real", lambda study: batches(rules.advise.output.measures, study)),
        provenance="results/real/provenance.json",
        key=key("real"),
    output:
        accuracy=shown("results/real/accuracy.tsv", "real"),
        measures=shown("results/real/measures.tsv", "real"),
        areas=shown("results/real/areas.tsv", "real"),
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
        asked=config["real"]["tables"],
        controls=controls("real"),
        sweep=SWEEPS["real"],
    script:
        STEP
