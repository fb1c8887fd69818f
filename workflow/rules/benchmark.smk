from blanketbench.studies.benchmark.jobs import BenchmarkJobs

BENCHMARK = BenchmarkJobs(config)
STUDY_DATA["benchmark"] = BENCHMARK.paths("results/benchmark/tables/{scenario}/{first}-{last}.npz")


wildcard_constraints:
    scenario=r"[\w-]+",


rule draw_scenario:
    output:
        tables="results/benchmark/tables/{scenario}/{first}-{last}.npz",
        sortability="results/benchmark/tables/{scenario}/{first}-{last}.sortability.tsv",
    log:
        "logs/benchmark/tables/{scenario}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        **step("benchmark.draw:draw", BENCHMARK.tables),
    shell:
        COMMAND


rule benchmark_learner:
    input:
        tables=rules.draw_scenario.output.tables,
    output:
        graphs="results/benchmark/graphs/{scenario}/{learner}/{first}-{last}.tsv",
        scores="results/benchmark/scores/{scenario}/{learner}/{first}-{last}.tsv",
    log:
        "logs/benchmark/runs/{scenario}/{learner}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(BENCHMARK.minutes),
    params:
        **step("benchmark.learn:learn", BENCHMARK.learning),
    shell:
        COMMAND


rule gather_benchmark:
    input:
        scores=BENCHMARK.paths(rules.benchmark_learner.output.scores),
        giveaways=BENCHMARK.paths(rules.draw_scenario.output.sortability),
    output:
        accuracy="results/benchmark/accuracy.tsv",
        sortability="results/benchmark/sortability.tsv",
    log:
        "logs/benchmark/accuracy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("benchmark.tables:gather"),
    shell:
        COMMAND


rule summarise_benchmark:
    input:
        accuracy=rules.gather_benchmark.output.accuracy,
    output:
        tsv=report(
            "results/benchmark/summary.tsv",
            **in_report("benchmark", "Benchmark", item="Table: summary"),
        ),
        markdown="results/benchmark/summary.md",
        latex="results/benchmark/summary.tex",
    log:
        "logs/benchmark/summary.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("benchmark.tables:summarise", BENCHMARK.summary),
    shell:
        COMMAND


rule plot_benchmark:
    input:
        summary=rules.summarise_benchmark.output.tsv,
    output:
        png=report(
            "results/benchmark/figures/{figure}.png",
            **in_report("benchmark", "Benchmark", item="Figure: {figure}"),
        ),
        pdf="results/benchmark/figures/{figure}.pdf",
    log:
        "logs/benchmark/figures/{figure}.log",
    wildcard_constraints:
        figure="rows|time|edges",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("benchmark.figures:plot", BENCHMARK.figure),
    shell:
        COMMAND


rule benchmark:
    input:
        rules.gather_benchmark.output,
        rules.summarise_benchmark.output,
        expand(rules.plot_benchmark.output, figure=["rows", "time", "edges"]),
        "results/benchmark/provenance.json",
