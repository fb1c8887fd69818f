GUIDED = config["guided"]


rule bin_systems:
    input:
        key=key("bin_systems"),
    output:
        cases=CASES,
    log:
        "logs/{study}/tables/{source}/{first}-{last}.log",
    wildcard_constraints:
        study=folders("guided"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="guided.cases:draw",
        noise=setting("noise"),
        rows=setting("rows"),
        bins=setting("bins"),
        seed=config["seed"],
    script:
        STEP


rule judge_ranker:
    input:
        systems=rules.generate_systems.output.systems,
        cases=CASES,
        key=key("judge_ranker"),
    output:
        rankings="results/{study}/rankings/{source}/{ranker}/{first}-{last}.npz",
    log:
        "logs/{study}/rankings/{source}/{ranker}/{first}-{last}.log",
    benchmark:
        "logs/{study}/rankings/{source}/{ranker}/{first}-{last}.tsv"
    group:
        grouped(of_rankings, "rankings")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_rankings),
        runtime=minutes(of_rankings),
    params:
        step="guided.rankers:judge",
        settings=lambda wildcards: ranker_settings(config, wildcards.ranker),
        probes=GUIDED["ranker_probes"],
        seed=config["seed"],
    script:
        STEP


rule search_wide_system:
    input:
        key=key("search_wide_system"),
    output:
        searches="results/guided/wide/{source}.npz",
    log:
        "logs/guided/wide/{source}.log",
    benchmark:
        "logs/guided/wide/{source}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        step="guided.wide:compare",
        noise=GUIDED["noise"][0],
        rows=GUIDED["rows"],
        bins=GUIDED["bins"],
        ranker=LEARNERS.select(["k2ga-candidates"])[0].options["ranker"],
        seed=config["seed"],
    script:
        STEP


rule guided:
    """Continuous graphs from relevance rankings."""
    input:
        cases=batches(CASES, "guided"),
        runs=batches(rules.run_learner.output.runs, "guided", learner=learners("guided")),
        rankings=batches(
            rules.judge_ranker.output.rankings, "guided", "ranking", ranker=GUIDED["rankers"]
        ),
        searches=[f"results/guided/wide/{name}-d{GUIDED['wide']}.npz" for name in GUIDED["systems"]],
        swept=swept(
            "guided",
            lambda study: batches(rules.run_learner.output.scores, study, learner=learners(study)),
        ),
        provenance="results/guided/provenance.json",
        key=key("guided"),
    output:
        instances="results/guided/instances.tsv",
        accuracy=shown("results/guided/accuracy.tsv"),
        differences=shown("results/guided/differences.tsv", "accuracy"),
        candidates=shown("results/guided/candidates.tsv"),
        choice=shown("results/guided/ranker_choice.tsv"),
        wide=shown("results/guided/wide.tsv"),
        figure=figure("results/guided/figures/accuracy"),
        sweep=sweep_outputs("guided"),
    log:
        "logs/guided/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="guided.tables:tabulate",
        resamples=config["resamples"],
        seed=config["seed"],
        sweep=SWEEPS["guided"],
    script:
        STEP
