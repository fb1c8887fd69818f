rule record_provenance:
    input:
        data=study_data,
    output:
        provenance=report(
            "results/{study}/provenance.json",
            **in_report("provenance", "Provenance", item="{study}"),
        ),
    log:
        "logs/{study}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.provenance:record", PROVENANCE.record),
    shell:
        COMMAND


rule compare_with_reference:
    input:
        results=PROVENANCE.verified("results"),
    output:
        report="results/verification.txt",
    log:
        "logs/verification.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.verify:compare", PROVENANCE.verification),
    shell:
        COMMAND


rule verify:
    input:
        rules.compare_with_reference.output.report,
    log:
        "logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cat {input:q} 2> {log:q}"


# As `verify`, but it fails on a difference beyond noise.
rule confirm:
    input:
        rules.compare_with_reference.output.report,
    log:
        "logs/confirm.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cat {input:q} && ! grep -qx 'Verdict: different' {input:q} 2> {log:q}"


rule reference:
    input:
        results=kept_files("results"),
    output:
        copies=kept_files("results/reference"),
    log:
        "logs/reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.verify:store"),
    shell:
        COMMAND
