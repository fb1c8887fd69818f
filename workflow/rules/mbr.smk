MBR = config["mbr"]
MBR_GRID = {"dataset": MBR["datasets"], "learner": learners("mbr"), "parents": MBR["parents"]}
ROC_FIGURES = [
    *(f"{dataset}/{learner}" for dataset in MBR["datasets"] for learner in learners("mbr")),
    *MBR["datasets"],
]


rule provide_dataset:
    input:
        key=key("provide_dataset"),
    output:
        table="results/datasets/{dataset}.tsv",
    log:
        "logs/datasets/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.dataset:provide",
        settings=dataset_source,
        download=config["download"],
    script:
        STEP


rule bin_dataset:
    input:
        source=rules.provide_dataset.output.table,
        key=key("bin_dataset"),
    output:
        binned="results/mbr/binned/{dataset}.tsv",
        table="results/mbr/binned/{dataset}.npz",
    log:
        "logs/mbr/binned/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.dataset:bin_dataset",
        settings=dataset_source,
        bins=lambda wildcards: config["datasets"][wildcards.dataset]["bins"],
    script:
        STEP


rule plant_probes:
    input:
        table=rules.bin_dataset.output.table,
        key=key("plant_probes"),
    output:
        probes="results/{study}/probes/{dataset}/k{parents}.npz",
    log:
        "logs/{study}/probes/{dataset}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.probes:plant",
        queries=setting("queries"),  # the batches follow the config, so change it there
        seed=config["seed"],
    script:
        STEP


rule learn_graphs:
    input:
        table=rules.bin_dataset.output.table,
        probes=rules.plant_probes.output.probes,
        key=key("learn_graphs"),
    output:
        graphs="results/{study}/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.npz",
    log:
        "logs/{study}/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.log",
    benchmark:
        "logs/{study}/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.tsv"
    group:
        grouped(of_probes, "probes")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(of_probes),
        runtime=minutes(of_probes),
    params:
        step="mbr.learn:learn",
        entry=entry,
        folds=setting("folds"),
        seeds=setting("seeds"),
        seed=config["seed"],
    script:
        STEP


rule trace_roc:
    input:
        probes=rules.plant_probes.output.probes,
        batches=probe_batches,
        key=key("trace_roc"),
    output:
        records="results/{study}/records/{dataset}/{learner}/k{parents}.tsv",
        curve="results/{study}/roc/{dataset}/{learner}/k{parents}/curve.tsv",
        samples="results/{study}/roc/{dataset}/{learner}/k{parents}/samples.tsv",
        strengths="results/{study}/roc/{dataset}/{learner}/k{parents}/strengths.tsv",
        scores="results/{study}/roc/{dataset}/{learner}/k{parents}/scores.tsv",
    log:
        "logs/{study}/roc/{dataset}/{learner}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.roc:summarise",
        resamples=config["resamples"],
        seed=config["seed"],
    script:
        STEP


rule tabulate_auc:
    """Holness's Table 2, without the figures."""
    input:
        samples=each(rules.trace_roc.output.samples, study="mbr", **MBR_GRID),
        strengths=each(rules.trace_roc.output.strengths, study="mbr", **MBR_GRID),
        key=key("tabulate_auc"),
    output:
        auc=shown("results/mbr/auc.tsv"),
        differences=shown("results/mbr/differences.tsv"),
        detection="results/mbr/detection.tsv",
        table2=multiext("results/mbr/table2", ".tsv", ".md", ".tex"),
    log:
        "logs/mbr/auc.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.tables:areas",
    script:
        STEP


rule mbr:
    """Holness's Markov blanket retrieval."""
    input:
        tables=each(rules.provide_dataset.output.table, dataset=MBR["datasets"]),
        curves=each(rules.trace_roc.output.curve, study="mbr", **MBR_GRID),
        detection=rules.tabulate_auc.output.detection,
        differences=rules.tabulate_auc.output.differences,
        swept=swept(
            "mbr", lambda study: each(rules.trace_roc.output.scores, study=study, **MBR_GRID)
        ),
        provenance="results/mbr/provenance.json",
        key=key("mbr"),
    output:
        table1=multiext("results/mbr/table1", ".tsv", ".md", ".tex"),
        roc=[
            file
            for path in ROC_FIGURES
            for file in figure(f"results/mbr/figures/roc/{path}", "roc")
        ],
        detection=figure("results/mbr/figures/detection"),
        differences=figure("results/mbr/figures/differences"),
        sweep=sweep_outputs("mbr"),
    log:
        "logs/mbr/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.figures:present",
        sweep=SWEEPS["mbr"],
    script:
        STEP
