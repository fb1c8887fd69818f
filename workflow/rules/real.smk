from blanketbench.studies.real.jobs import RealJobs

REAL = RealJobs(config)
STUDY_DATA["real"] = expand("results/{case}/case.npz", case=REAL.cases)


wildcard_constraints:
    table=r"\w+",


rule read_real_table:
    output:
        case="results/real/cases/{table}/case.npz",
        order="results/real/cases/{table}/order.npy",
    log:
        "logs/real/cases/{table}/case.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("real.cases:read", REAL.reading),
    shell:
        COMMAND


rule learn_on_subsets:
    input:
        case=rules.read_real_table.output.case,
        runs="results/real/cases/{table}/runs/{learner}.npz",
    output:
        scores="results/real/cases/{table}/subsets/{learner}.tsv",
    log:
        "logs/real/cases/{table}/subsets/{learner}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        **step("real.subsets:learn", REAL.subsets),
    shell:
        COMMAND


rule tabulate_real:
    input:
        orders=expand("results/{case}/order.npy", case=REAL.cases),
        advice=expand("results/{case}/advice.npz", case=REAL.cases),
        subsets=expand("results/{case}/subsets/{name}.tsv", case=REAL.cases, name=REAL.learners),
    output:
        accuracy=report(
            "results/real/accuracy.tsv", **in_report("real", "Real tables", item="Table: accuracy")
        ),
        measures=report(
            "results/real/measures.tsv", **in_report("real", "Real tables", item="Table: measures")
        ),
    log:
        "logs/real/accuracy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("real.tables:tabulate", Job({"learners": REAL.learners})),
    shell:
        COMMAND


rule plot_real:
    input:
        accuracy=rules.tabulate_real.output.accuracy,
        measures=rules.tabulate_real.output.measures,
    output:
        png=report(
            "results/real/figures/{figure}.png",
            **in_report("real", "Real tables", item="Figure: {figure}"),
        ),
        pdf="results/real/figures/{figure}.pdf",
    log:
        "logs/real/figures/{figure}.log",
    wildcard_constraints:
        figure="arrows|measures",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("real.figures:plot", named_figure),
    shell:
        COMMAND


rule real:
    input:
        rules.tabulate_real.output,
        expand(rules.plot_real.output, figure=["arrows", "measures"]),
        "results/real/provenance.json",
