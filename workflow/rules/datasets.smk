rule provide_dataset:
    output:
        table="results/datasets/{dataset}.tsv",
    log:
        "logs/datasets/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.dataset:provide", MBR.dataset),
    shell:
        COMMAND


rule bin_dataset:
    input:
        table=rules.provide_dataset.output.table,
    output:
        binned="results/mbr/binned/{dataset}.tsv",
    log:
        "logs/mbr/binned/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("mbr.binning:bin_dataset", MBR.binning),
    shell:
        COMMAND
