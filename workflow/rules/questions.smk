QUESTIONS_GRID = {"dataset": config["questions"]["datasets"], "learner": learners("questions")}


rule retrieve_every_way:
    input:
        table=rules.bin_dataset.output.table,
        key=key("retrieve_every_way"),
    output:
        records="results/{study}/records/{dataset}/{learner}.tsv",
        scores="results/{study}/scores/{dataset}/{learner}.tsv",
    log:
        "logs/{study}/records/{dataset}/{learner}.log",
    benchmark:
        "logs/{study}/records/{dataset}/{learner}.tsv"
    wildcard_constraints:
        study=folders("questions"),
    group:
        grouped(of_questions, "probes")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_questions),
        runtime=minutes(of_questions),
    params:
        step="questions.retrieval:record",
        entry=entry,
        queries=setting("queries"),
        seed=config["seed"],
    script:
        STEP


rule questions:
    """The questions that Holness left open."""
    input:
        records=each(rules.retrieve_every_way.output.records, study="questions", **QUESTIONS_GRID),
        swept=swept(
            "questions",
            lambda study: each(
                rules.retrieve_every_way.output.scores, study=study, **QUESTIONS_GRID
            ),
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
        sweep=sweep_outputs("questions"),
    log:
        "logs/questions/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="questions.tables:tabulate",
        resamples=config["resamples"],
        seed=config["seed"],
        sweep=SWEEPS["questions"],
    script:
        STEP
