from blanketbench.studies.evaluate.jobs import PART, EvaluateJobs

EVALUATE = EvaluateJobs(COMPARISON)
STUDY_DATA["evaluate"] = ["results/evaluate/case/case.npz"]


rule prepare_table:
    output:
        case="results/evaluate/case/case.npz",
        description="results/evaluate/case/description.json",
    log:
        "logs/evaluate/table.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("evaluate.prepare:prepare", partial(or_stop, EVALUATE.table)),
    shell:
        COMMAND


rule run_task:
    input:
        unpack(EVALUATE.part_inputs),
    output:
        runs=PART,
    log:
        "logs/evaluate/case/parts/{learner}/{part}.log",
    wildcard_constraints:
        part=r"\d+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(EVALUATE.part_minutes),
    params:
        **step("shared.learn:learn", EVALUATE.part),
    shell:
        COMMAND


rule join_tasks:
    input:
        parts=EVALUATE.parts,
    output:
        runs="results/evaluate/case/runs/{learner}.npz",
    log:
        "logs/evaluate/case/runs/{learner}.log",
    wildcard_constraints:
        learner=NOT_A_CONTROL,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.learn:join"),
    shell:
        COMMAND


ruleorder: join_tasks > run_learner


rule choose_ranker:
    input:
        case=rules.prepare_table.output.case,
        probes=expand(
            "results/evaluate/case/rankers/{ranker}.tsv", ranker=EVALUATE.study["rankers"]
        ),
    output:
        comparison="results/evaluate/rankers.tsv",
        network="results/evaluate/interactions.tsv",
    log:
        "logs/evaluate/rankers.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        **step("evaluate.rankers:choose", EVALUATE.rankers),
    shell:
        COMMAND


rule answer_questions:
    input:
        case=rules.prepare_table.output.case,
        description=rules.prepare_table.output.description,
        advice=expand(rules.advise.output, case="evaluate/case"),
    output:
        answers="results/evaluate/case/answers.npz",
    log:
        "logs/evaluate/answers.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        **step("evaluate.answers:answer", EVALUATE.answers),
    shell:
        COMMAND


FINDINGS = [
    *rules.prepare_table.output,
    *expand("results/evaluate/case/runs/{learner}.npz", learner=EVALUATE.learners),
    *expand(rules.advise.output, case="evaluate/case"),
    *rules.choose_ranker.output,
    *rules.answer_questions.output,
]


rule export_graphs:
    input:
        found=FINDINGS,
    output:
        files=expand("results/evaluate/{name}", name=EVALUATE.exported),
    log:
        "logs/evaluate/exports.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("evaluate.results:export", EVALUATE.exports),
    shell:
        COMMAND


rule write_report:
    input:
        found=FINDINGS,
    output:
        report="results/evaluate/report.html",
        verdict="results/evaluate/verdict.txt",
    log:
        "logs/evaluate/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("evaluate.results:write_report", EVALUATE.report),
    shell:
        COMMAND


rule evaluate:
    input:
        rules.export_graphs.output,
        rules.write_report.output,
        "results/evaluate/provenance.json",
