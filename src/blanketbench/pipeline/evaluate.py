"""The jobs that only a user's own table has."""

from pathlib import Path
from typing import Any

from blanketbench.errors import InputError
from blanketbench.pipeline.comparison import RANKED_ROWS, ComparisonJobs
from blanketbench.pipeline.jobs import Job
from blanketbench.pipeline.locations import PACKAGE
from blanketbench.pipeline.ranking import ranker_settings

PAGE = PACKAGE / "report" / "page"


class EvaluateJobs:
    def __init__(self, comparison: ComparisonJobs) -> None:
        self.comparison, self.config = comparison, comparison.config
        self.study = self.config["evaluate"]
        self.learners = comparison.learners("evaluate")

    def table(self, wildcards: Any) -> Job:
        source = self.study["table"]
        if source is None:
            raise InputError("config: evaluate.table is not set; `blanketbench evaluate` sets it")
        settings = {key: self.study[key] for key in ("truth", "reading", "knowledge", "rows")}
        files = [path for path in (source, self.study["truth"]) if path and Path(path).is_file()]
        return Job(settings | {"source": source, "seed": self.config["seed"]}, watched=files)

    def rankers(self, wildcards: Any) -> Job:
        rankers = {name: ranker_settings(self.config, name) for name in self.study["rankers"]}
        settings = {key: self.config[key] for key in ("seed", "resamples")}
        plugins = [ranker["regressor"] for ranker in rankers.values()]
        return Job(settings | {"rankers": rankers, "rows": RANKED_ROWS}, plugins=plugins)

    def report(self, wildcards: Any) -> Job:
        catalogue = self.comparison.catalogue
        settings = {
            "controls": list(self.comparison.controls("evaluate")),
            "study": self.study,
            "honouring": [n for n in self.learners if catalogue[n].method.honours_knowledge],
            "ranked_rows": RANKED_ROWS,
        }
        parts = sorted(str(path) for path in (PAGE / "template").iterdir())
        return Job(settings, {"template": PAGE / "template" / "report.html"}, watched=parts)
