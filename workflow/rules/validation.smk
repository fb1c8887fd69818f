from blanketbench.studies.validation.jobs import ValidationJobs

VALIDATION = ValidationJobs(config)
STUDY_DATA["validation"] = expand("results/{case}/case.npz", case=VALIDATION.cases)


rule convert_network:
    output:
        network="results/validation/networks/bif/{network}.json",
    log:
        "logs/validation/networks/bif/{network}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("validation.network:convert", VALIDATION.bif),
    shell:
        COMMAND


rule invent_network:
    output:
        network="results/validation/networks/random/{network}.json",
    log:
        "logs/validation/networks/random/{network}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("validation.cases:invent", VALIDATION.random_network),
    shell:
        COMMAND


rule sample_network:
    input:
        network=VALIDATION.network_source,
    output:
        case="results/validation/cases/{network}/{rows}/{repeat}/case.npz",
    log:
        "logs/validation/cases/{network}/{rows}/{repeat}/case.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("validation.cases:draw", VALIDATION.sample),
    shell:
        COMMAND


rule tabulate_regret:
    input:
        cases=expand("results/{case}/case.npz", case=VALIDATION.cases),
        scores=expand("results/{case}/scores.tsv", case=VALIDATION.cases),
        advice=expand("results/{case}/advice.npz", case=VALIDATION.cases),
        draws=expand("results/{case}/draws.npz", case=VALIDATION.cases),
    output:
        regret="results/validation/regret.tsv",
        summary=report(
            "results/validation/summary.tsv",
            **in_report("regret", "Choosing a learner", item="Table: regret"),
        ),
        learners=report(
            "results/validation/learners.tsv",
            **in_report("learners", "Choosing a learner", item="Table: learners"),
        ),
        calibration="results/validation/calibration.tsv",
        arrow_calibration="results/validation/arrow_calibration.tsv",
    log:
        "logs/validation/regret.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step(
            "validation.tables:tabulate",
            Job({"controls": COMPARISON.controls("validation"), **BOOTSTRAP}),
        ),
    shell:
        COMMAND


rule plot_regret:
    input:
        summary=rules.tabulate_regret.output.summary,
        regret=rules.tabulate_regret.output.regret,
    output:
        png=report(
            "results/validation/figures/regret.png",
            **in_report("regret", "Choosing a learner", item="Figure: regret"),
        ),
        pdf="results/validation/figures/regret.pdf",
    log:
        "logs/validation/figures/regret.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("validation.figures:regrets"),
    shell:
        COMMAND


rule plot_reliability:
    input:
        links=rules.tabulate_regret.output.calibration,
        arrows=rules.tabulate_regret.output.arrow_calibration,
    output:
        png=report(
            "results/validation/figures/reliability.png",
            **in_report("reliability", "Choosing a learner", item="Figure: reliability"),
        ),
        pdf="results/validation/figures/reliability.pdf",
    log:
        "logs/validation/figures/reliability.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("validation.figures:reliability"),
    shell:
        COMMAND


rule validation:
    input:
        rules.tabulate_regret.output,
        rules.plot_regret.output,
        rules.plot_reliability.output,
        "results/validation/provenance.json",
