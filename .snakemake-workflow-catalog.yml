usage:
  mandatory-flags:
    desc: >-
      Install the package first, since the Snakefile imports it: run `pip install .` in a clone.
      Outside that clone, add `--workflow-profile profiles/default` or use `blanketbench run`.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
