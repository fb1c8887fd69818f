EVALUATE = config["evaluate"]
TASKS = split_runs(EVALUATE["folds"], EVALUATE["probes"])
PARTS, PART = range(len(TASKS)), "results/evaluate/case/runs/{learner}/{part}.npz"
SAVED = [*result_names(learners("evaluate"), EVALUATE), *EXACT, STATE]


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


rule learn_graph:
    input:
        comparison="results/evaluate/case/comparison.npz",
        key=key("learn_graph"),
    output:
        graph="results/{case}/graph.npz",
    log:
        "logs/{case}/graph.log",
    wildcard_constraints:
        case="evaluate/case",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(30),
    params:
        step="evaluate.graph:learn",
    script:
        STEP


rule screen_learners:
    """Which learners are so far behind after the folds that they need meet no probes."""
    input:
        comparison="results/evaluate/case/comparison.npz",
        graph="results/evaluate/case/graph.npz",
        parts=expand(
            PART, learner=learners("evaluate"), part=[n for n in PARTS if not TASKS[n].probes]
        ),
        key=key("screen_learners"),
    output:
        behind="results/{case}/behind.npz",
    log:
        "logs/{case}/behind.log",
    wildcard_constraints:
        case="evaluate/case",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(30),
    params:
        step="evaluate.screen:screen",
        entries=lambda wildcards: entries("evaluate"),
        budget=EVALUATE["budget"],
    script:
        STEP


rule run_task:
    input:
        comparison="results/evaluate/case/comparison.npz",
        # The other parts are skipped if the first, on the whole table, has failed.
        whole=lambda wildcards: [f"results/evaluate/case/runs/{wildcards.learner}/0.npz"]
        * (wildcards.part != "0"),
        behind=lambda wildcards: ["results/evaluate/case/behind.npz"]
        * bool(TASKS[int(wildcards.part)].probes),
        key=key("run_task"),
    output:
        runs=PART,
    log:
        "logs/evaluate/case/runs/{learner}/{part}.log",
    benchmark:
        "logs/evaluate/case/runs/{learner}/{part}.tsv"
    group:
        lambda w: grouped(of_task, "probe-tasks" if TASKS[int(w.part)].probes else "tasks")(w)
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_task),
        runtime=minutes(of_task, lambda w: 1800 + config["timeout"]),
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
        graph="results/evaluate/case/graph.npz",
        parts=expand(PART, learner=learners("evaluate"), part=PARTS),
        provenance="results/evaluate/provenance.json",
        key=key("evaluate"),
    output:
        verdict="results/evaluate/verdict.txt",
        ignoring=f"results/evaluate/{IGNORING}",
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
