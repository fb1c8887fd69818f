rule plan_comparison:
    input:
        case="results/{case}/case.npz",
    output:
        folds="results/{case}/folds.npy",
        probes="results/{case}/probes.npz",
    log:
        "logs/{case}/plan.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.plan:plan", COMPARISON.plan),
    shell:
        COMMAND


rule draw_twins:
    input:
        case="results/{case}/case.npz",
    output:
        twins="results/{case}/twins.npz",
    log:
        "logs/{case}/twins.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        **step("shared.twins:draw", COMPARISON.twins),
    shell:
        COMMAND


rule run_learner:
    input:
        unpack(COMPARISON.plan_files),
    output:
        runs="results/{case}/runs/{learner}.npz",
    log:
        "logs/{case}/runs/{learner}.log",
    wildcard_constraints:
        learner=NOT_A_CONTROL,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        **step("shared.learn:learn", COMPARISON.learning),
    shell:
        COMMAND


rule run_on_twins:
    input:
        unpack(COMPARISON.plan_files),
        twins=rules.draw_twins.output.twins,
    output:
        runs="results/{case}/twins/{learner}.npz",
    log:
        "logs/{case}/twins/{learner}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        **step("shared.learn:learn", COMPARISON.twin_learning),
    shell:
        COMMAND


# The controls take no time, which is not worth a cluster job.
rule run_control:
    input:
        unpack(COMPARISON.plan_files),
    output:
        runs="results/{case}/runs/{learner}.npz",
    log:
        "logs/{case}/runs/{learner}.log",
    wildcard_constraints:
        learner="empty|random",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.learn:learn", COMPARISON.learning),
    shell:
        COMMAND


rule advise:
    input:
        unpack(COMPARISON.plan_files),
        unpack(COMPARISON.twin_files),
        runs=COMPARISON.runs,
    output:
        scores="results/{case}/scores.tsv",
        records="results/{case}/records.tsv",
        advice="results/{case}/advice.npz",
        draws="results/{case}/draws.npz",
        model="results/{case}/model.npz",
    log:
        "logs/{case}/advise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        **step("shared.scoring:score", COMPARISON.advice),
    shell:
        COMMAND


rule probe_ranker:
    input:
        case="results/{case}/case.npz",
    output:
        scores="results/{case}/rankers/{ranker}.tsv",
    log:
        "logs/{case}/rankers/{ranker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        **step("shared.ranker_probes:score", COMPARISON.ranker_probes),
    shell:
        COMMAND
