MBR = config["mbr"]
MBR_GRID = {"dataset": MBR["datasets"], "learner": learners("mbr"), "parents": MBR["parents"]}
PROBES = 11 * MBR["queries"]
MBR_BATCHES = [f"{n}-{min(n + MBR['batch'], PROBES) - 1}" for n in range(0, PROBES, MBR["batch"])]
ROC_FIGURES = expand(
    "results/mbr/figures/roc/{dataset}/{learner}", dataset=MBR["datasets"], learner=learners("mbr")
)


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
        uci=lambda wildcards: config["datasets"][wildcards.dataset]["uci"],
        sha256=lambda wildcards: config["datasets"][wildcards.dataset]["sha256"],
        download=config["download"],
    script:
        STEP


rule bin_dataset:
    input:
        table=rules.provide_dataset.output.table,
        key=key("bin_dataset"),
    output:
        binned="results/mbr/binned/{dataset}.tsv",
    log:
        "logs/mbr/binned/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.dataset:bin_dataset",
        bins=lambda wildcards: config["datasets"][wildcards.dataset]["bins"],
    script:
        STEP


rule plant_probes:
    input:
        binned=rules.bin_dataset.output.binned,
        key=key("plant_probes"),
    output:
        probes="results/mbr/probes/{dataset}/k{parents}.npz",
    log:
        "logs/mbr/probes/{dataset}/k{parents}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.probes:plant",
        queries=MBR["queries"],  # the batches follow the config, so change it there
        seed=config["seed"],
    script:
        STEP


rule learn_graphs:
    input:
        binned=rules.bin_dataset.output.binned,
        probes=rules.plant_probes.output.probes,
        key=key("learn_graphs"),
    output:
        graphs="results/mbr/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.npz",
    log:
        "logs/mbr/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.log",
    benchmark:
        "logs/mbr/graphs/{dataset}/{learner}/k{parents}/{first}-{last}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(800),
        runtime=doubling(minutes_for_probes),
    params:
        step="mbr.learn:learn",
        entry=entry,
        folds=MBR["folds"],
        seeds=MBR["seeds"],
        seed=config["seed"],
    script:
        STEP


rule trace_roc:
    input:
        probes=rules.plant_probes.output.probes,
        batches=expand(
            "results/mbr/graphs/{dataset}/{learner}/k{parents}/{batch}.npz",
            batch=MBR_BATCHES,
            allow_missing=True,
        ),
        key=key("trace_roc"),
    output:
        records="results/mbr/records/{dataset}/{learner}/k{parents}.tsv",
        curve="results/mbr/roc/{dataset}/{learner}/k{parents}/curve.tsv",
        samples="results/mbr/roc/{dataset}/{learner}/k{parents}/samples.tsv",
        strengths="results/mbr/roc/{dataset}/{learner}/k{parents}/strengths.tsv",
    log:
        "logs/mbr/roc/{dataset}/{learner}/k{parents}.log",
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
        samples=expand(rules.trace_roc.output.samples, **MBR_GRID),
        strengths=expand(rules.trace_roc.output.strengths, **MBR_GRID),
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
        tables=expand(rules.provide_dataset.output.table, dataset=MBR["datasets"]),
        curves=expand(rules.trace_roc.output.curve, **MBR_GRID),
        detection=rules.tabulate_auc.output.detection,
        differences=rules.tabulate_auc.output.differences,
        provenance="results/mbr/provenance.json",
        key=key("mbr"),
    output:
        table1=multiext("results/mbr/table1", ".tsv", ".md", ".tex"),
        roc=[file for path in ROC_FIGURES for file in figure(path, "roc")],
        detection=figure("results/mbr/figures/detection"),
        differences=figure("results/mbr/figures/differences"),
    log:
        "logs/mbr/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="mbr.figures:present",
    script:
        STEP
