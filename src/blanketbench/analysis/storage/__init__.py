"""A study's parts as files of plain data. Snakemake's rules and `bb.load` share them."""
