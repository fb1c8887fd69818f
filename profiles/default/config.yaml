# Snakemake loads this by itself in the checkout, and `blanketbench run` passes it.
# It overrules --profile key by key, so it holds nothing that a site would want to set.
scheduler: greedy # it starts jobs sooner than the default does
logger: blanketbench # says how long a run has left
rerun-incomplete: true # after a kill, the plain command resumes
nolock: true # the workflow takes a lock that cannot outlive its run
max-checksum-file-size: 1TB # a touched input reruns nothing, however large
show-failed-logs: true
