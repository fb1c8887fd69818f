"""The user's questions, and what answers them. Reading these needs no compiled code."""

from typing import NamedTuple

import pandas as pd

from blanketbench.graph import Graph
from blanketbench.reading.graphs.drawn import Drawn


class Question(NamedTuple):
    outcome: str | None = None
    exposure: str | None = None
    dag: Drawn | None = None
    hidden: bool = False


class Roles(NamedTuple):
    """Of the other columns, between the exposure and the outcome."""

    confounders: list[str]
    mediators: list[str]
    colliders: list[str]  # adjusting for one would bias the effect
    unsettled: list[str]  # a confounder or a mediator in only some of the graphs


class Answers(NamedTuple):
    question: Question = Question()
    effects: pd.DataFrame | None = None
    scale: str = ""  # of the effects, in words
    roles: Roles | None = None
    check: pd.DataFrame | None = None
    pag: Graph | None = None
    omitted: dict[str, list[str]] | None = None  # from the user's graph, with what each may drive
