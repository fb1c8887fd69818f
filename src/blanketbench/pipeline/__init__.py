"""The config, the cache, and the two ways to run tasks: Snakemake's jobs and local workers."""
