import os
import sys
import time
from functools import partial
from pathlib import Path

from blanketbench.core.errors import InputError
from blanketbench.core.locations import template_files
from blanketbench.pipeline.jobs import COMMAND, Job, Steps, growing
from blanketbench.pipeline.lock import claim
from blanketbench.studies.shared.announce import PAGE, refresh_and_announce, shown_files
from blanketbench.pipeline.time_left import show_time_left
from blanketbench.studies.config import checked_config
from blanketbench.studies.evaluate.jobs import with_budget_spent
from blanketbench.studies.mbr.jobs import MBRJobs
from blanketbench.studies.shared.jobs import ComparisonJobs
from blanketbench.studies.shared.provenance_jobs import ProvenanceJobs, kept_files
from blanketbench.studies.spec import study_specs


def or_stop(function, *arguments):
    """A user's mistake gets one line. Any exception would get a traceback from Snakemake."""
    try:
        return function(*arguments)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(2)


def start_run():
    or_stop(claim, Path.cwd())
    show_time_left(workflow.dag)
    if workflow.local_exec:
        # The limiter guards a cluster's queue. Each job leaves one more of its timers running
        # for good, and after a few hundred jobs they keep half a core busy.
        workflow.scheduler.job_rate_limiter = None
        step.start_server()


def in_report(name, category, **labels):
    """Keywords for `report()`: the caption is workflow/report/NAME.rst."""
    return {"caption": f"../report/{name}.rst", "category": category, "labels": labels}


STARTED = time.time()
ROOT = Path(str(workflow.current_basedir)).resolve().parents[1]
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
IN_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
FORMATS = (".tsv", ".md", ".tex")
NOT_A_CONTROL = "(?!(?:empty|random)\\.(?:npz|log)$)[\\w.-]+"
STUDIES = study_specs()
STUDY_DATA = {}  # each study's rule file adds the files whose checksums its provenance records

config = or_stop(with_budget_spent, or_stop(checked_config, config, ROOT))
step = Steps(ROOT / "workflow" / "scripts" / "run_step.py", IN_CONDA)
MBR = MBRJobs(config, ROOT)
COMPARISON = ComparisonJobs(config)
BOOTSTRAP = {"seed": config["seed"], "resamples": config["resamples"]}
PROVENANCE = ProvenanceJobs(config, ROOT)


wildcard_constraints:
    study="|".join(STUDIES),
    dataset="|".join(config["datasets"]),
    learner=r"[\w.-]+",
    ranker="|".join(config["rankers"]),
    system="[a-z]+",
    noise=r"[\d.e-]+",
    variables=r"\d+",
    instance=r"\d+",
    parents=r"\d+",
    network=r"[\w-]+",
    case=r"\w+/(?:cases/[\w./-]+|case)",
    rows=r"\d+",
    repeat=r"\d+",
    first=r"\d+",
    last=r"\d+",


def named_figure(wildcards):
    return Job({"figure": wildcards.figure})


def study_data(wildcards):
    return STUDY_DATA.get(wildcards.study, [])
