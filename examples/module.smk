# Another workflow that uses Blanketbench's rules, from a clone in the folder blanketbench/.
# The module gets only the `config:` below. Give it `config` to pass on this workflow's own.
module blanketbench:
    snakefile:
        "blanketbench/workflow/Snakefile"
    config:
        {"mbr": {"datasets": ["zoo"], "learners": ["k2"], "parents": [1], "queries": 2, "seeds": 1}}


use rule * from blanketbench as bb_*


rule mine:
    default_target: True
    input:
        rules.bb_tabulate_auc.output.auc,
    output:
        "mine.txt",
    shell:
        "cut -f 1-5 {input} > {output}"
