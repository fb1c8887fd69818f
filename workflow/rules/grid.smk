# Cases × learners. Each of validation, guided, benchmark and real has a rule that draws its CASES.
CASES = "results/{study}/tables/{source}/{first}-{last}.npz"


rule run_learner:
    input:
        cases=CASES,
        key=key("run_learner"),
    output:
        runs="results/{study}/runs/{source}/{learner}/{first}-{last}.npz",
        graphs="results/{study}/graphs/{source}/{learner}/{first}-{last}.tsv",
        scores="results/{study}/scores/{source}/{learner}/{first}-{last}.tsv",
    log:
        "logs/{study}/runs/{source}/{learner}/{first}-{last}.log",
    benchmark:
        "logs/{study}/runs/{source}/{learner}/{first}-{last}.tsv"
    group:
        grouped(of_cases, "runs")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_cases),
        runtime=minutes(of_cases, until_timeouts),
    params:
        step="grid.learn:learn",
        entry=entry,
        timeout=config["timeout"],
    script:
        STEP


rule advise:
    input:
        cases=CASES,
        runs=lambda wildcards: each(
            rules.run_learner.output.runs, learner=learners(wildcards.study), **wildcards
        ),
        key=key("advise"),
    output:
        advice="results/{study}/advice/{source}/{first}-{last}.npz",
        measures="results/{study}/advice/{source}/{first}-{last}.tsv",
    log:
        "logs/{study}/advice/{source}/{first}-{last}.log",
    benchmark:
        "logs/{study}/advice/{source}/{first}-{last}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(2000),
        runtime=minutes(of_advice, until_timeouts),
    params:
        step="grid.advise:advise",
        entries=lambda wildcards: entries(wildcards.study),
        twins=setting("twins"),
        subsets=lambda wildcards: config[wildcards.study].get("subsets", 0),
        resamples=config["resamples"],
        timeout=config["timeout"],
    script:
        STEP
