EVALUATE = config["evaluate"]
PARTS = range(len(split_runs(EVALUATE["folds"], EVALUATE["probes"])))
SAVED = [*result_names(learners("evaluate"), EVALUATE), ".blanketbench/study.npz"]


rule prepare_table:
    input:
        key=key("prepare_table"),
    output:
        comparison="results/{case}/comparison.npz",
        prepared="results/{case}/prepared.npz",
    log:
        "logs/{case}/table.log",
    wildcard_constraints:
        case="evaluate/case",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="evaluate.prepare:prepare",
        settings=lambda wildcards: table_settings(EVALUATE),
        seed=config["seed"],
    script:
        STEP


rule run_task:
    input:
        comparison="results/evaluate/case/comparison.npz",
        # The other parts are skipped if the first, on the whole table, has failed.
        whole=lambda wildcards: [f"results/evaluate/case/runs/{wildcards.learner}/0.npz"]
        * (wildcards.part != "0"),
        key=key("run_task"),
    output:
        runs="results/evaluate/case/runs/{learner}/{part}.npz",
    log:
        "logs/evaluate/case/runs/{learner}/{part}.log",
    benchmark:
        "logs/evaluate/case/runs/{learner}/{part}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(2000),
        runtime=doubling(30 + config["timeout"] / 60),
    params:
        step="evaluate.learn:learn",
        entry=entry,
        timeout=config["timeout"],
    script:
        STEP


rule evaluate:
    """The table that the config's `evaluate` section names."""
    input:
        prepared="results/evaluate/case/prepared.npz",
        comparison="results/evaluate/case/comparison.npz",
        parts=expand(rules.run_task.output.runs, learner=learners("evaluate"), part=PARTS),
        provenance="results/evaluate/provenance.json",
        key=key("evaluate"),
    output:
        verdict="results/evaluate/verdict.txt",
        files=expand("results/evaluate/{name}", name=SAVED),
    log:
        "logs/evaluate/report.log",
    benchmark:
        "logs/evaluate/report.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(60),
    params:
        step="evaluate.results:write",
        entries=lambda wildcards: entries("evaluate"),
        config=config_of("evaluate", config),
    script:
        STEP
