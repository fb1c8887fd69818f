RANKING = config["ranking"]


rule generate_systems:
    input:
        key=key("generate_systems"),
    output:
        systems="results/{study}/systems/{source}/{first}-{last}.npz",
    log:
        "logs/{study}/systems/{source}/{first}-{last}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="ranking.system:write",
        noise=setting("noise"),
        rows=setting("rows"),
        seed=config["seed"],
    script:
        STEP


rule rank_variables:
    input:
        systems=rules.generate_systems.output.systems,
        key=key("rank_variables"),
    output:
        relevance="results/{study}/relevance/{source}/{ranker}/{first}-{last}.npz",
        scores="results/{study}/relevance/{source}/{ranker}/{first}-{last}.tsv",
    log:
        "logs/{study}/relevance/{source}/{ranker}/{first}-{last}.log",
    benchmark:
        "logs/{study}/relevance/{source}/{ranker}/{first}-{last}.tsv"
    group:
        grouped(of_rankings, "rankings")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_rankings),
        runtime=minutes(of_rankings),
    params:
        step="ranking.relevance:rank",
        settings=lambda wildcards: ranker_settings(config, wildcards.ranker),
        discount=setting("discount"),
        seed=config["seed"],
    script:
        STEP


rule ranking:
    """The relevance rankings of Kronberger et al."""
    input:
        systems=batches(rules.generate_systems.output.systems, "ranking"),
        relevances=batches(
            rules.rank_variables.output.relevance, "ranking", ranker=RANKING["rankers"]
        ),
        swept=swept(
            "ranking",
            lambda study: batches(
                rules.rank_variables.output.scores, study, ranker=RANKING["rankers"]
            ),
        ),
        provenance="results/ranking/provenance.json",
        key=key("ranking"),
    output:
        instances="results/ranking/instances.tsv",
        quality=shown("results/ranking/quality.tsv"),
        fidelity=shown("results/ranking/fidelity.tsv"),
        agreement=shown("results/ranking/agreement.tsv"),
        sortability=shown("results/ranking/sortability.tsv"),
        differences=shown("results/ranking/differences.tsv", "ranking_differences"),
        table1=multiext("results/ranking/table1", ".tsv", ".md", ".tex"),
        table2=multiext("results/ranking/table2", ".tsv", ".md", ".tex"),
        variables=figure("results/ranking/figures/variables", "ranking_summary"),
        noise=figure("results/ranking/figures/noise", "ranking_summary"),
        published=figure("results/ranking/figures/published", "ranking_summary"),
        network=figure("results/ranking/figures/network"),
        sweep=sweep_outputs("ranking"),
    log:
        "logs/ranking/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="ranking.tables:tabulate",
        discount=RANKING["discount"],
        resamples=config["resamples"],
        seed=config["seed"],
        sweep=SWEEPS["ranking"],
    script:
        STEP
