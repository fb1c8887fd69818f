"""The result of `evaluate`, which can be asked further questions."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.keywords import PathLike, place_of, settings_of, taking
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.analysis.question import read_question
from blanketbench.analysis.uses import Uses
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.option import part_of
from blanketbench.effects.question import Question
from blanketbench.pipeline.plain import plain_bytes
from blanketbench.reading.options import Keys
from blanketbench.report import exports
from blanketbench.report.file_names import STATE
from blanketbench.report.findings import Findings
from blanketbench.report.page.render import render_summary
from blanketbench.report.result_files import ResultFiles, exact_files
from blanketbench.report.sharing.findings import shared
from blanketbench.report.summary import summarise
from blanketbench.report.tables import table_makers

if TYPE_CHECKING:
    import networkx


def _attribute(file: str, holds: str) -> Any:
    attribute = cached_property(lambda study: study._table(file))
    attribute.__doc__ = f"{holds}, as in {file}."
    return attribute


class Study(Uses):
    """What `learn` or `evaluate` found. Printed, it gives its verdict, and a notebook its graph.

    Its tables are data frames. One that answers a question is None unless that was asked.

    Examples
    --------
    >>> study = bb.learn(frame, first=["rain"], last=["moss"])
    >>> study.edges["confidence"].round(2).tolist()
    [0.99, 0.99]
    """

    scores = _attribute("scores.tsv", "Each learner's status and measures")
    edges = _attribute("graphs/consensus.tsv", "The consensus graph")
    pairs = _attribute("pairs.tsv", "Both orders of each pair, with its confidence and its score")
    warnings = _attribute("warnings.tsv", "What could mislead, and the cure")
    effects = _attribute("effects.tsv", "Each column's effect on the `outcome`")
    plan = _attribute("plan.tsv", "Each column's role in the graph, or in the `exposure`'s effect")
    cases = _attribute("cases.tsv", "The `exposure`'s effect under each order, where they differ")
    levels = _attribute("levels.tsv", "Counts and means at each level of the `exposure`")
    balance = _attribute("balance.tsv", "Standardised differences, before and after weighting")
    curve = _attribute(
        "curve.tsv", "A dose curve of the `exposure`, survival curves, or its effect by period"
    )
    subgroups = _attribute("subgroups.tsv", "The effect in each part of the column `by`")
    check = _attribute("check.tsv", "What to change in your `dag`, gravest first")
    pag = _attribute("graphs/pag.tsv", "The graph that allows for `hidden` causes")

    associations = _attribute("associations.tsv", "The `outcome` along each member of its blanket")
    what_if = _attribute("what-if.tsv", "Each column's mean, before and after what you `set`")

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    def _table(self, file: str) -> pd.DataFrame | None:
        maker = table_makers(self._findings).get(file)
        return maker() if maker else None

    @property
    def recommended(self) -> str | None:
        """The learner to trust on this table, or "empty" if none beats the empty graph.

        It is None after `learn`, which compares none.
        """
        return next(iter(self.scores["learner"][self.scores["recommended"].astype(bool)]), None)

    @cached_property
    def graphs(self) -> dict[str, list[tuple[str, str]]]:
        """Each learner's edges, and those of "consensus". An undirected one is listed both ways."""
        names = [*self.scores["learner"], "consensus"]
        tables: dict[str, Any] = {name: self._table(f"graphs/{name}.tsv") for name in names}
        return {
            name: list(dict.fromkeys(zip(edges["source"], edges["target"], strict=True)))
            for name, edges in tables.items()
        }

    @taking(Question)
    def ask(self, **keywords: Any) -> "Study":
        """A new study that answers another question, with no learner run and no model refitted.

        The keywords are `evaluate`'s, and so is the result. The new question replaces the old
        one, except that `hidden` stays as it was unless it is given.

        Examples
        --------
        >>> effects = study.ask(outcome="moss", exposure="rain").effects
        >>> effects.loc[0, ["cause", "contrast"]].tolist()
        ['rain', 'one unit']
        """
        from blanketbench.analysis.answer import answer

        findings = self._findings
        hidden = {"hidden": findings.answers.question.hidden}
        given = part_of(Question, hidden | settings_of(keywords, Question))
        asked = read_question(given, findings.case, findings.description, findings.all_rows)
        seed = case_seed(findings.config["seed"], USERS_CASE)
        with threadpool_limits(1):  # as in a worker, since threads change the rounding
            answers = answer(findings.advice.posterior, findings.all_rows, asked, seed)
        settings = {k: value for k, value in findings.settings.items() if k not in Question._fields}
        settings |= question_settings(asked.question, given.dag)
        config = findings.config | {"evaluate": settings}
        return Study(findings._replace(answers=answers, config=config))

    def to_networkx(self) -> "networkx.DiGraph":
        """The consensus graph. An undirected edge goes both ways, with `oriented` false.

        With `time` it is a MultiDiGraph, which has an edge for each lag.

        Examples
        --------
        >>> study.to_networkx().edges["rain", "soil"]["state"]
        'settled'
        """
        return exports.to_networkx(self._findings)

    def save(self, folder: PathLike) -> None:
        """Write the report, tables and graphs, and what `bb.load` needs, which includes the rows.

        The rows and the exact values go to `.blanketbench/`, and the other files can be shared.
        No file that we did not write is replaced.

        Examples
        --------
        >>> study.save("study")  # then open study/report.html
        """
        OutFolder(Path(folder)).publish(self._files())

    def _files(self) -> dict[str, bytes]:
        entries = [entry._replace(pickled=None, software=()) for entry in self._findings.entries]
        state = plain_bytes(self._findings._replace(entries=entries), compressed=False)
        return (
            ResultFiles(shared(self._findings)).all() | exact_files(self._findings) | {STATE: state}
        )

    def __repr__(self) -> str:
        return str(summarise(self._findings))

    def _repr_html_(self) -> str | None:
        return render_summary(self._findings)


def spelt_settings(
    settings: dict[str, Any], keys: Keys, knowledge: Knowledge, question: Question
) -> dict[str, Any]:
    """As the table spells them, and with what was chosen from the data."""
    files = {key: place_of(settings[key]) for key in ("table", "truth", "dag") if key in settings}
    spelt = settings | question_settings(question, settings.get("dag")) | files
    spelt |= {key: column for key, column in keys._asdict().items() if column}
    return spelt | {"knowledge": {kind: own for kind, own in knowledge._asdict().items() if own}}


def question_settings(question: Question, dag: Any) -> dict[str, Any]:
    """The config's keys for what differs from no question at all. `dag` is as it was given."""
    settings = {
        key: list(value) if key == "adjust" else value
        for key, value in question._asdict().items()
        if value != Question._field_defaults[key]
    }
    return settings | {"dag": place_of(dag)} if question.dag else settings
