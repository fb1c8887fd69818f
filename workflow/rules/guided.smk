from blanketbench.studies.guided.jobs import GuidedJobs

GUIDED = GuidedJobs(config)
STUDY_DATA["guided"] = expand("results/{case}/case.npz", case=GUIDED.cases)


rule bin_system:
    input:
        system="results/guided/systems/{system}/d{variables}/noise{noise}/{instance}.npz",
    output:
        case="results/guided/cases/{system}/d{variables}/noise{noise}/{instance}/case.npz",
    log:
        "logs/guided/cases/{system}/d{variables}/noise{noise}/{instance}/case.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("guided.cases:from_system", Job({"bins": config["guided"]["bins"]})),
    shell:
        COMMAND


rule sample_gaussian_network:
    output:
        case="results/guided/cases/networks/{network}/{instance}/case.npz",
    log:
        "logs/guided/cases/networks/{network}/{instance}/case.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("guided.cases:from_network", GUIDED.network_sample),
    shell:
        COMMAND


rule search_wide_system:
    input:
        case=rules.bin_system.output.case,
    output:
        outcomes="results/guided/wide/{system}/d{variables}/noise{noise}/{instance}.json",
    log:
        "logs/guided/wide/{system}/d{variables}/noise{noise}/{instance}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        **step("guided.wide:compare", GUIDED.wide),
    shell:
        COMMAND


rule tabulate_accuracy:
    input:
        cases=expand("results/{case}/case.npz", case=GUIDED.cases),
        runs=GUIDED.runs(),
    output:
        instances="results/guided/instances.tsv",
        accuracy=report(
            "results/guided/accuracy.tsv",
            **in_report("accuracy", "Guided learning", item="Table: accuracy"),
        ),
        differences=report(
            "results/guided/differences.tsv",
            **in_report("accuracy", "Guided learning", item="Table: paired differences"),
        ),
    log:
        "logs/guided/accuracy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step(
            "guided.tables:accuracies",
            Job({"keys": GUIDED.keys, "learners": GUIDED.learners, **BOOTSTRAP}),
        ),
    shell:
        COMMAND


rule tabulate_candidates:
    input:
        systems=GUIDED.paths(rules.generate_system.output.system),
        relevances=GUIDED.paths(rules.rank_variables.output.relevance),
        probes=GUIDED.probes(),
    output:
        candidates=report(
            "results/guided/candidates.tsv",
            **in_report("candidates", "Guided learning", item="Table: candidates"),
        ),
        choice=report(
            "results/guided/ranker_choice.tsv",
            **in_report("ranker_choice", "Guided learning", item="Table: choosing a ranker"),
        ),
    log:
        "logs/guided/candidates.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("guided.tables:rankings", Job({"rankers": config["guided"]["rankers"], **BOOTSTRAP})),
    shell:
        COMMAND


rule tabulate_wide_searches:
    input:
        outcomes=GUIDED.wide_paths(rules.search_wide_system.output.outcomes),
    output:
        table=report(
            "results/guided/wide.tsv",
            **in_report("wide", "Guided learning", item="Table: K2GA with candidates"),
        ),
    log:
        "logs/guided/wide.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("guided.tables:wide"),
    shell:
        COMMAND


rule plot_accuracy:
    input:
        accuracy=rules.tabulate_accuracy.output.accuracy,
    output:
        png=report(
            "results/guided/figures/accuracy.png",
            **in_report("accuracy", "Guided learning", item="Figure: accuracy"),
        ),
        pdf="results/guided/figures/accuracy.pdf",
    log:
        "logs/guided/figures/accuracy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("guided.figures:accuracies"),
    shell:
        COMMAND


rule guided:
    input:
        rules.tabulate_accuracy.output,
        rules.tabulate_candidates.output,
        rules.tabulate_wide_searches.output,
        rules.plot_accuracy.output,
        "results/guided/provenance.json",
