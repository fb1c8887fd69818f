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
        **step("evaluate_prepare:prepare", partial(or_stop, EVALUATE.table)),
    shell:
        COMMAND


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
        **step("evaluate_rankers:choose", EVALUATE.rankers),
    shell:
        COMMAND


rule export_graphs:
    input:
        case=rules.prepare_table.output.case,
        description=rules.prepare_table.output.description,
        advice="results/evaluate/case/advice.npz",
        runs=expand("results/evaluate/case/runs/{learner}.npz", learner=EVALUATE.learners),
        measured="results/evaluate/case/scores.tsv",
    output:
        scores="results/evaluate/scores.tsv",
        graphs=expand("results/evaluate/graphs/{learner}.tsv", learner=EVALUATE.learners),
        consensus="results/evaluate/graphs/consensus.tsv",
        graphml="results/evaluate/graphs/consensus.graphml",
        dot="results/evaluate/graphs/consensus.dot",
        bif="results/evaluate/network.bif",
        bif_names="results/evaluate/network-names.tsv",
    log:
        "logs/evaluate/exports.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("evaluate_exports:export"),
    shell:
        COMMAND


rule write_report:
    input:
        case=rules.prepare_table.output.case,
        description=rules.prepare_table.output.description,
        advice="results/evaluate/case/advice.npz",
        runs=expand("results/evaluate/case/runs/{learner}.npz", learner=EVALUATE.learners),
        scores="results/evaluate/case/scores.tsv",
        records="results/evaluate/case/records.tsv",
        rankers=rules.choose_ranker.output.comparison,
        network=rules.choose_ranker.output.network,
        provenance="results/evaluate/provenance.json",
    output:
        report="results/evaluate/report.html",
        verdict="results/evaluate/verdict.txt",
    log:
        "logs/evaluate/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("evaluate_report:write", EVALUATE.report),
    shell:
        COMMAND


rule evaluate:
    input:
        rules.export_graphs.output,
        rules.write_report.output,
