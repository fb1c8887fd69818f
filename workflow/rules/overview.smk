CLAIMS = [spec.section.findings for spec in STUDIES.values() if spec.is_paper]


rule write_overview:
    input:
        papers=shown_files(only_papers=True),
    output:
        page=PAGE,
    log:
        "logs/index.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("shared.overview:write", Job(plugins=CLAIMS, watched=template_files())),
    shell:
        COMMAND
