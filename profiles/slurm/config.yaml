# snakemake --profile profiles/slurm      (needs the extra: pip install ".[slurm]")
# Copy this folder to add your site's details, for example:
#   default-resources: {slurm_account: mine, slurm_partition: short}
executor: slurm
jobs: 200
local-cores: 4 # for the small steps, which stay on this machine
retries: 2 # memory and run time double each time
latency-wait: 60
slurm-status-command: squeue # works with or without an accounting database
slurm-init-seconds-before-status-checks: 5
