# snakemake --profile profiles/slurm      (needs the extra: pip install ".[slurm]")
# Copy this folder to add your site's details, for example:
#   default-resources: {slurm_account: mine, slurm_partition: short}
executor: slurm
jobs: 200
cores: 1 # of one cluster job, so a group's members run one after another
local-cores: 4 # for the small steps, which stay on this machine
group-components: # so many short jobs share one cluster job, which then lasts some minutes
  probes: 15
  rankings: 6
  runs: 10
  tasks: 3
  probe-tasks: 4
retries: 2 # with more memory and time
latency-wait: 60
slurm-status-command: squeue # works with or without an accounting database
# The plugin waits up to 180 s between checks, and turns to sacct if squeue forgets a finished job
# within three times this. With less, it could lose a job that has ended.
slurm-init-seconds-before-status-checks: 60
