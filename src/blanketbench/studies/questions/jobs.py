"""The jobs of the study of Holness's open questions. `wildcards` are Snakemake's."""

from typing import Any

from blanketbench.learners.catalogue import Catalogue, code_of, files_of
from blanketbench.pipeline.jobs import Job


def retrieval_job(config: dict[str, Any], wildcards: Any) -> Job:
    entry = Catalogue(config)[wildcards.learner]
    settings = {
        "learner": {"function": entry.function, "options": entry.options},
        "keys": {"dataset": wildcards.dataset, "learner": wildcards.learner},
        "queries": config["questions"]["queries"],
        "seed": config["seed"],
    }
    return Job(settings, plugins=code_of(entry), watched=files_of(entry))
