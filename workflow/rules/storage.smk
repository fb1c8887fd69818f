# With a storage plugin, each job's key is a param. Snakemake remembers params in .snakemake/.
for ours in OURS.values():
    ours.rule.set_params(key=key_param(ours))

MEMORY = Path(".snakemake", "begun.txt")
if not MEMORY.exists():
    write_whole(MEMORY, time.asctime().encode())


rule begin:
    """If .snakemake/ is new, nothing says what made the stored results, so every job runs."""
    input:
        local(str(MEMORY)),
    output:
        BEGUN,
    log:
        "logs/begun.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cp {input:q} {output:q}"
