rule record_provenance:
    input:
        data=study_data,
    output:
        provenance=report("results/{study}/provenance.json", **in_report("provenance", "Provenance", item="{study}")),
    log:
        "logs/{study}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("provenance:record", PROVENANCE.record),
    shell:
        COMMAND
