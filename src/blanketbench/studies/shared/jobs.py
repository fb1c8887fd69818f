"""The jobs that compare learners on a case: a sample of a network, a system, or the user's table.

A case is a folder under results/, whose first part names its study. A study whose section has no
`folds` asks only for each learner's graph on the whole table.
"""

from typing import Any

from blanketbench.compare.budget import BUDGETS
from blanketbench.compare.tasks import Task, all_runs, case_seed
from blanketbench.learners.availability import is_installed
from blanketbench.learners.catalogue import Catalogue, code_of, files_of, ranker_settings
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.jobs import Job


def learner_job(entry: Entry, **settings: Any) -> Job:
    """It reruns when the learner's code changes, or when its missing software is installed."""
    return Job(
        {"entry": entry._asdict(), **settings},
        plugins=code_of(entry),
        watched=files_of(entry),
        state="" if is_installed(entry.needs) else "not installed",
    )


class ComparisonJobs:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.catalogue = config, Catalogue(config)

    def learners(self, study: str) -> list[str]:
        return self.catalogue.names(self.config[study]["learners"])

    def entries(self, study: str) -> list[dict[str, Any]]:
        return [self.catalogue[name]._asdict() for name in self.learners(study)]

    def controls(self, study: str) -> list[str]:
        return [name for name in self.learners(study) if self.catalogue[name].is_control]

    def plan(self, wildcards: Any) -> Job:
        section, seed = self._section(wildcards.case), self._seed(wildcards.case)
        rows = BUDGETS[section["budget"]].probed_rows if "budget" in section else None
        counts = {"fold_count": section["folds"], "count": section["probes"], "rows": rows}
        return Job(counts | {"seed": seed})

    def twins(self, wildcards: Any) -> Job:
        case = wildcards.case
        return Job({"count": self._section(case)["twins"], "seed": self._seed(case)})

    def files_of(self, case: str) -> dict[str, str]:
        names = {"case": "case.npz"}
        if "folds" in self._section(case):
            names |= {"folds": "folds.npy", "probes": "probes.npz"}
        return {key: f"results/{case}/{name}" for key, name in names.items()}

    def plan_files(self, wildcards: Any) -> dict[str, str]:
        return self.files_of(wildcards.case)

    def learning(self, wildcards: Any) -> Job:
        section = self._section(wildcards.case)
        task = all_runs(section.get("folds", 0), section.get("probes", 0))
        return self.task(wildcards.case, wildcards.learner, task)

    def twin_learning(self, wildcards: Any) -> Job:
        task = Task(twins=self._section(wildcards.case)["twins"])
        return self.task(wildcards.case, wildcards.learner, task)

    def twin_files(self, wildcards: Any) -> dict[str, Any]:
        case, study = wildcards.case, _study(wildcards.case)
        if not self._section(case).get("twins"):
            return {}
        names = [name for name in self.learners(study) if name not in self.controls(study)]
        runs = [f"results/{case}/twins/{name}.npz" for name in names]
        return {"twins": f"results/{case}/twins.npz", "twin_runs": runs}

    def task(self, case: str, learner: str, task: Task) -> Job:
        entry = self.catalogue[learner]
        return learner_job(
            entry,
            task=task._asdict(),
            knowledge=self._knowledge(case) if entry.honours_knowledge else {},
            timeout=self.config["timeout"],
            seed=self._seed(case),
        )

    def runs(self, wildcards: Any) -> list[str]:
        names = self.learners(_study(wildcards.case))
        return [f"results/{wildcards.case}/runs/{name}.npz" for name in names]

    def advice(self, wildcards: Any) -> Job:
        case = wildcards.case
        settings = {"entries": self.entries(_study(case)), "knowledge": self._knowledge(case)}
        return Job(settings | {"resamples": self.config["resamples"], "seed": self._seed(case)})

    def ranker_probes(self, wildcards: Any) -> Job:
        ranker = ranker_settings(self.config, wildcards.ranker)
        count = self._section(wildcards.case)["ranker_probes"]
        settings = {"ranker": ranker, "count": count, "seed": self._seed(wildcards.case)}
        return Job(settings, plugins=[ranker["regressor"]])

    def _section(self, case: str) -> dict[str, Any]:
        return self.config[_study(case)]

    def _knowledge(self, case: str) -> dict[str, Any]:
        return self._section(case).get("knowledge", {})

    def _seed(self, case: str) -> int:
        return case_seed(self.config["seed"], case)


def _study(case: str) -> str:
    return case.partition("/")[0]
