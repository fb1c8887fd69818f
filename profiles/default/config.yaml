# Snakemake loads this by itself in the checkout, and `blanketbench run` passes it.
# It overrules --profile key by key, so it holds nothing that a site would want to set.
scheduler: greedy # thousands of small jobs start several times sooner
scheduler-subsample: 64 # or every waiting job is weighed again after each one that ends
rerun-incomplete: true # after a kill, the plain command resumes
nolock: true # the workflow takes a lock that cannot outlive its run
max-checksum-file-size: 1TB # a touched input reruns nothing, however large
show-failed-logs: true
