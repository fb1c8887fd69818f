STUDY_DATA["mbr"] = expand(rules.provide_dataset.output.table, dataset=MBR.grid["dataset"])


rule split_folds:
    input:
        binned=rules.bin_dataset.output.binned,
    output:
        folds="results/mbr/folds/{dataset}.npy",
    log:
        "logs/mbr/folds/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.probes:split", MBR.folds),
    shell:
        COMMAND


rule plant_probes:
    input:
        binned=rules.bin_dataset.output.binned,
    output:
        probes="results/mbr/probes/{dataset}/k{parents}.npz",
    log:
        "logs/mbr/probes/{dataset}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.probes:plant", MBR.probes),
    shell:
        COMMAND


rule learn_graphs:
    input:
        binned=rules.bin_dataset.output.binned,
        folds=rules.split_folds.output.folds,
        probes=rules.plant_probes.output.probes,
    output:
        graphs="results/mbr/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.npz",
    log:
        "logs/mbr/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(800),
        runtime=growing(MBR.learning_minutes),
    params:
        **step("mbr.learn:learn", MBR.learning),
    shell:
        COMMAND


rule retrieve_blankets:
    input:
        probes=rules.plant_probes.output.probes,
        batches=expand(
            "results/mbr/graphs/{dataset}/{learner}/k{parents}/{batch}.npz",
            batch=MBR.batches,
            allow_missing=True,
        ),
    output:
        records="results/mbr/records/{dataset}/{learner}/k{parents}.tsv",
    log:
        "logs/mbr/records/{dataset}/{learner}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.retrieval:record"),
    shell:
        COMMAND


rule trace_roc:
    input:
        records=rules.retrieve_blankets.output.records,
    output:
        curve="results/mbr/roc/{dataset}/{learner}/k{parents}/curve.tsv",
        samples="results/mbr/roc/{dataset}/{learner}/k{parents}/samples.tsv",
        strengths="results/mbr/roc/{dataset}/{learner}/k{parents}/strengths.tsv",
    log:
        "logs/mbr/roc/{dataset}/{learner}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.roc:summarise", MBR.roc),
    shell:
        COMMAND


rule tabulate_datasets:
    input:
        tables=expand(rules.provide_dataset.output.table, dataset=MBR.grid["dataset"]),
    output:
        table1=multiext("results/mbr/table1", *FORMATS),
    log:
        "logs/mbr/table1.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.tables:complexities"),
    shell:
        COMMAND


rule tabulate_auc:
    input:
        samples=expand(rules.trace_roc.output.samples, **MBR.grid),
        strengths=expand(rules.trace_roc.output.strengths, **MBR.grid),
    output:
        auc=report(
            "results/mbr/auc.tsv",
            **in_report("auc", "Markov blanket retrieval", item="Table: areas under the curve"),
        ),
        differences=report(
            "results/mbr/differences.tsv",
            **in_report(
                "differences", "Markov blanket retrieval", item="Table: paired differences"
            ),
        ),
        detection="results/mbr/detection.tsv",
        table2=multiext("results/mbr/table2", *FORMATS),
    log:
        "logs/mbr/auc.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.tables:areas", Job(sources={"published": ROOT / "resources/published-mbr.tsv"})),
    shell:
        COMMAND


rule plot_roc:
    input:
        curves=expand(rules.trace_roc.output.curve, parents=MBR.grid["parents"], allow_missing=True),
    output:
        png=report(
            "results/mbr/figures/roc/{dataset}/{learner}.png",
            **in_report(
                "roc", "Markov blanket retrieval", item="Figure: ROC of {learner} on {dataset}"
            ),
        ),
        pdf="results/mbr/figures/roc/{dataset}/{learner}.pdf",
    log:
        "logs/mbr/figures/roc/{dataset}/{learner}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.figures:roc"),
    shell:
        COMMAND


rule plot_mbr_summary:
    input:
        table="results/mbr/{figure}.tsv",
    output:
        png=report(
            "results/mbr/figures/{figure}.png",
            **in_report("mbr_summary", "Markov blanket retrieval", item="Figure: {figure}"),
        ),
        pdf="results/mbr/figures/{figure}.pdf",
    log:
        "logs/mbr/figures/{figure}.log",
    wildcard_constraints:
        figure="detection|differences",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.figures:summary", named_figure),
    shell:
        COMMAND


rule mbr:
    input:
        rules.tabulate_datasets.output,
        rules.tabulate_auc.output,
        expand(rules.plot_roc.output, dataset=MBR.grid["dataset"], learner=MBR.grid["learner"]),
        expand(rules.plot_mbr_summary.output, figure=["detection", "differences"]),
        "results/mbr/provenance.json",
