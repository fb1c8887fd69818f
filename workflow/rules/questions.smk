rule retrieve_every_way:
    input:
        binned=rules.bin_dataset.output.binned,
        key=key("retrieve_every_way"),
    output:
        records="results/questions/records/{dataset}/{learner}.tsv",
    log:
        "logs/questions/records/{dataset}/{learner}.log",
    benchmark:
        "logs/questions/records/{dataset}/{learner}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        step="questions.retrieval:record",
        entry=entry,
        queries=config["questions"]["queries"],
        seed=config["seed"],
    script:
        STEP


rule questions:
    """The questions that Holness left open."""
    input:
        records=expand(
            rules.retrieve_every_way.output.records,
            dataset=config["questions"]["datasets"],
            learner=learners("questions"),
        ),
        provenance="results/questions/provenance.json",
        key=key("questions"),
    output:
        correlation="results/questions/correlation.tsv",
        distances="results/questions/distances.tsv",
        learners="results/questions/learners.tsv",
        answers="results/questions/answers.md",
        correlation_figure=multiext("results/questions/figures/correlation", ".png", ".pdf"),
        distances_figure=multiext("results/questions/figures/distances", ".png", ".pdf"),
        learners_figure=multiext("results/questions/figures/learners", ".png", ".pdf"),
    log:
        "logs/questions/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="questions.tables:tabulate",
        resamples=config["resamples"],
        seed=config["seed"],
    script:
        STEP
