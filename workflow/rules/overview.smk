TEMPLATES = sorted(map(str, (PACKAGE / "report/page/template").iterdir()))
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
        **step("shared.overview:write", Job(plugins=CLAIMS, watched=TEMPLATES)),
    shell:
        COMMAND
