from blanketbench.learners.catalogue import Catalogue
from blanketbench.studies.questions.jobs import retrieval_job

QUESTIONS_GRID = {
    "dataset": config["questions"]["datasets"],
    "learner": Catalogue(config).names(config["questions"]["learners"]),
}
STUDY_DATA["questions"] = expand(
    rules.provide_dataset.output.table, dataset=QUESTIONS_GRID["dataset"]
)


rule retrieve_every_way:
    input:
        binned=rules.bin_dataset.output.binned,
    output:
        records="results/questions/records/{dataset}/{learner}.tsv",
    log:
        "logs/questions/records/{dataset}/{learner}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        **step("questions.retrieval:record", partial(retrieval_job, config)),
    shell:
        COMMAND


rule tabulate_questions:
    input:
        records=expand(rules.retrieve_every_way.output.records, **QUESTIONS_GRID),
    output:
        correlation="results/questions/correlation.tsv",
        distances="results/questions/distances.tsv",
        learners="results/questions/learners.tsv",
    log:
        "logs/questions/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("questions.tables:tabulate", Job(BOOTSTRAP)),
    shell:
        COMMAND


rule answer_open_questions:
    input:
        tables=list(rules.tabulate_questions.output),
    output:
        answers="results/questions/answers.md",
    log:
        "logs/questions/answers.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("questions.answers:write"),
    shell:
        COMMAND


rule plot_question:
    input:
        table="results/questions/{figure}.tsv",
    output:
        png="results/questions/figures/{figure}.png",
        pdf="results/questions/figures/{figure}.pdf",
    log:
        "logs/questions/figures/{figure}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("questions.figures:plot", named_figure),
    shell:
        COMMAND


rule questions:
    input:
        kept_files("results", ["questions"]),
