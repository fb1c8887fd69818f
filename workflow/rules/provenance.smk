rule record_provenance:
    input:
        data=study_data,
        key=key("record_provenance"),
    output:
        provenance=shown("results/{study}/provenance.json"),
    log:
        "logs/{study}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="shared.provenance:record",
        config=lambda wildcards: config_of(wildcards.study, GIVEN),
        versions=installed_versions(),
    script:
        STEP


rule verify:
    """Compare results/ with results/reference/; only `confirm` fails on a difference."""
    input:
        results=verified_files,
    log:
        "logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="shared.verify:verify",
        must_agree=False,
    script:
        STEP


use rule verify as confirm with:
    log:
        "logs/confirm.log",
    params:
        step="shared.verify:verify",
        must_agree=True,


rule reference:
    """Run every study, and replace results/reference/."""
    input:
        results=kept_files(STUDIES),
    log:
        "logs/reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="shared.verify:store",
    script:
        STEP
