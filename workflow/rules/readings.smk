READINGS = readings_of(config["readings"])


rule try_reading:
    input:
        source=rules.provide_dataset.output.table,
        key=key("try_reading"),
    output:
        records="results/readings/records/{dataset}/{reading}.tsv",
    log:
        "logs/readings/records/{dataset}/{reading}.log",
    benchmark:
        "logs/readings/records/{dataset}/{reading}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        step="readings.learn:record",
        settings=dataset_source,
        chosen=lambda wildcards: READINGS[wildcards.reading],
        parents=config["readings"]["parents"],
        queries=config["readings"]["queries"],
        seed=config["seed"],
    script:
        STEP


rule readings:
    """Holness's Table 2 under other readings of what the paper leaves open."""
    input:
        records=each(
            rules.try_reading.output.records,
            reading=list(READINGS),
            dataset=config["readings"]["datasets"],
        ),
        provenance="results/readings/provenance.json",
        key=key("readings"),
    output:
        cells="results/readings/cells.tsv",
        readings="results/readings/readings.tsv",
        noise="results/readings/noise.tsv",
        figure=multiext("results/readings/figures/readings", ".png", ".pdf"),
    log:
        "logs/readings/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="readings.tables:tabulate",
        seed=config["seed"],
    script:
        STEP
