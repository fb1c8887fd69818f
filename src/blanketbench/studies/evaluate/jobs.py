"""The jobs that only a user's own table has."""

from pathlib import Path
from typing import Any

from blanketbench.compare.budget import spend
from blanketbench.compare.tasks import USERS_CASE, case_seed, split_runs
from blanketbench.core.errors import InputError
from blanketbench.core.locations import template_files
from blanketbench.learners.catalogue import ranker_settings
from blanketbench.pipeline.jobs import Job
from blanketbench.reading.options import Keys, Reading
from blanketbench.report.file_names import exported_names
from blanketbench.studies.shared.jobs import ComparisonJobs

QUESTION = (
    "outcome",
    "exposure",
    "dag",
    "hidden",
    "adjust",
    "adjust_all",
    "estimand",
    "by",
    "horizon",
    "instrument",
)
BUDGETED = ("learners", "rankers", "rows", "folds", "probes", "ranker_probes", "notes")
PART = "results/evaluate/case/parts/{learner}/{part}.npz"


def with_budget_spent(config: dict[str, Any]) -> dict[str, Any]:
    """Settings left at null come from the budget, which needs to see the table."""
    study = config["evaluate"]
    given = {key: study[key] for key in BUDGETED if study[key] is not None}
    spent: dict[str, Any]
    if study["table"] is None:
        spent = {"learners": [], "rankers": [], "folds": 0, "probes": 0} | given
    elif given.keys() | {"notes"} == set(BUDGETED):
        spent = {"notes": []} | given
    else:
        from blanketbench.reading.tables import read_table

        table = read_table(study["table"], Reading(**study["reading"]), _keys(study)).table
        spent = spend(study["budget"], table, given)
        if "learners" not in given:
            spent["learners"].append("empty")
    return config | {"evaluate": study | spent}


def _keys(study: dict[str, Any]) -> Keys:
    return Keys(*(study[key] for key in Keys._fields))


class EvaluateJobs:
    def __init__(self, comparison: ComparisonJobs) -> None:
        self.comparison, self.config = comparison, comparison.config
        self.study = self.config["evaluate"]
        self.learners = comparison.learners("evaluate")
        self.tasks = split_runs(self.study["folds"], self.study["probes"])
        self.exported = exported_names(self.learners, self.study)

    def table(self, wildcards: Any) -> Job:
        source = self.study["table"]
        if source is None:
            raise InputError("config: evaluate.table is not set; `blanketbench evaluate` sets it")
        settings = {key: self.study[key] for key in ("truth", "reading", "knowledge", "rows")}
        settings["keys"] = _keys(self.study)._asdict()
        settings["outcome"] = self.study["event"] and self.study["outcome"]
        files = [path for path in (source, self.study["truth"]) if path and Path(path).is_file()]
        return Job(settings | {"source": source, "seed": self.config["seed"]}, watched=files)

    def part_inputs(self, wildcards: Any) -> dict[str, str]:
        files = self.comparison.files_of(USERS_CASE)
        if int(wildcards.part) > 0:  # it is skipped if the run on the whole table failed
            files["first"] = PART.format(learner=wildcards.learner, part=0)
        return files

    def part(self, wildcards: Any) -> Job:
        task = self.tasks[int(wildcards.part)]
        return self.comparison.task(USERS_CASE, wildcards.learner, task)

    def part_minutes(self, wildcards: Any) -> float:
        """Long enough for a run to reach its own timeout, which is then the learner's status."""
        return 30 + self.config["timeout"] / 60

    def parts(self, wildcards: Any) -> list[str]:
        return [PART.format(learner=wildcards.learner, part=n) for n in range(len(self.tasks))]

    def rankers(self, wildcards: Any) -> Job:
        rankers = {name: ranker_settings(self.config, name) for name in self.study["rankers"]}
        settings = {key: self.config[key] for key in ("seed", "resamples")}
        plugins = [ranker["regressor"] for ranker in rankers.values()]
        return Job(settings | {"rankers": rankers}, plugins=plugins)

    def answers(self, wildcards: Any) -> Job:
        asked = {key: self.study[key] for key in QUESTION}
        table = self.table(wildcards) if asked["outcome"] else Job()
        settings = {"asked": asked, "knowledge": self.study["knowledge"]}
        settings |= {"seed": case_seed(self.config["seed"], USERS_CASE), "table": table.settings}
        return Job(settings, watched=[*table.watched, *filter(None, [asked["dag"]])])

    def exports(self, wildcards: Any) -> Job:
        return Job(self._findings() | {"names": self.exported})

    def report(self, wildcards: Any) -> Job:
        return Job(self._findings(), watched=template_files())

    def _findings(self) -> dict[str, Any]:
        config = {key: self.config[key] for key in ("seed", "timeout", "evaluate")}
        return {"entries": self.comparison.entries("evaluate"), "config": config}
