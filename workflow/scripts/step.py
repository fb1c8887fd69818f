"""Run the function of `blanketbench.studies` that the rule's `step` names."""

import sys
from pathlib import Path

# A conda environment borrows the package from this checkout, if it is installed nowhere else.
sys.path.append(str(Path(snakemake.scriptdir).parents[1] / "src"))

from blanketbench.pipeline.runner import run_job

run_job(snakemake)
