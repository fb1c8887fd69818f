from blanketbench.studies.ranking.jobs import RankingJobs

RANKING = RankingJobs(config, "ranking")


rule generate_system:
    output:
        system="results/{study}/systems/{system}/d{variables}/noise{noise}/{instance}.npz",
    log:
        "logs/{study}/systems/{system}/d{variables}/noise{noise}/{instance}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.system:generate", RANKING.system),
    shell:
        COMMAND


STUDY_DATA["ranking"] = RANKING.paths(rules.generate_system.output.system)


rule rank_variables:
    input:
        system=rules.generate_system.output.system,
    output:
        relevance="results/{study}/relevance/{system}/d{variables}/noise{noise}/{instance}/{ranker}.npy",
    log:
        "logs/{study}/relevance/{system}/d{variables}/noise{noise}/{instance}/{ranker}.log",
    wildcard_constraints:
        ranker="(?!lr\\.)[^/.]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(RANKING.relevance_minutes),
    params:
        **step("ranking.relevance:rank", RANKING.relevance),
    shell:
        COMMAND


# Least squares takes under a second, which is not worth a cluster job.
rule rank_by_least_squares:
    input:
        system=rules.generate_system.output.system,
    output:
        relevance="results/{study}/relevance/{system}/d{variables}/noise{noise}/{instance}/{ranker}.npy",
    log:
        "logs/{study}/relevance/{system}/d{variables}/noise{noise}/{instance}/{ranker}.log",
    wildcard_constraints:
        ranker="lr",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.relevance:rank", RANKING.relevance),
    shell:
        COMMAND


rule score_ranking:
    input:
        system="results/ranking/systems/{system}/d{variables}/noise{noise}/{instance}.npz",
        relevance="results/ranking/relevance/{system}/d{variables}/noise{noise}/{instance}/{ranker}.npy",
    output:
        scores="results/ranking/scores/{system}/d{variables}/noise{noise}/{instance}/{ranker}.json",
    log:
        "logs/ranking/scores/{system}/d{variables}/noise{noise}/{instance}/{ranker}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.scores:score", RANKING.scores),
    shell:
        COMMAND


rule tabulate_rankings:
    input:
        scores=RANKING.paths(rules.score_ranking.output.scores),
    output:
        instances="results/ranking/instances.tsv",
        quality=report(
            "results/ranking/quality.tsv",
            **in_report("quality", "Relevance rankings", item="Table: quality"),
        ),
        fidelity=report(
            "results/ranking/fidelity.tsv",
            **in_report("fidelity", "Relevance rankings", item="Table: distance from the paper"),
        ),
        differences=report(
            "results/ranking/differences.tsv",
            **in_report(
                "ranking_differences", "Relevance rankings", item="Table: paired differences"
            ),
        ),
        agreement=report(
            "results/ranking/agreement.tsv",
            **in_report("agreement", "Relevance rankings", item="Table: agreement of measures"),
        ),
        table1=multiext("results/ranking/table1", *FORMATS),
        table2=multiext("results/ranking/table2", *FORMATS),
    log:
        "logs/ranking/quality.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step(
            "ranking.tables:tabulate",
            Job(BOOTSTRAP, {"published": ROOT / "resources/published-rankings.tsv"}),
        ),
    shell:
        COMMAND


rule measure_sortability:
    input:
        systems=RANKING.paths(rules.generate_system.output.system),
    output:
        sortability=report(
            "results/ranking/sortability.tsv",
            **in_report("sortability", "Relevance rankings", item="Table: sortability"),
        ),
    log:
        "logs/ranking/sortability.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.sortability:tabulate"),
    shell:
        COMMAND


rule plot_ranking_summary:
    input:
        quality=rules.tabulate_rankings.output.quality,
    output:
        png=report(
            "results/ranking/figures/{figure}.png",
            **in_report(
                "ranking_summary", "Relevance rankings", item="Figure: NDCG against {figure}"
            ),
        ),
        pdf="results/ranking/figures/{figure}.pdf",
    log:
        "logs/ranking/figures/{figure}.log",
    wildcard_constraints:
        figure="variables|noise|published",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.figures:summary", named_figure),
    shell:
        COMMAND


rule plot_interaction_network:
    input:
        system=RANKING.example(rules.generate_system.output.system)[0],
        relevances=RANKING.example(rules.rank_variables.output.relevance),
    output:
        png=report(
            "results/ranking/figures/network.png",
            **in_report("network", "Relevance rankings", item="Figure: interaction networks"),
        ),
        pdf="results/ranking/figures/network.pdf",
    log:
        "logs/ranking/figures/network.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("ranking.figures:network"),
    shell:
        COMMAND


rule ranking:
    input:
        rules.tabulate_rankings.output,
        rules.measure_sortability.output,
        expand(rules.plot_ranking_summary.output, figure=["variables", "noise", "published"]),
        rules.plot_interaction_network.output,
        "results/ranking/provenance.json",
