"""What learners are compared on, whether it is the user's table or a scenario's."""

from typing import NamedTuple

from blanketbench.graph import Graph
from blanketbench.knowledge import Knowledge
from blanketbench.table import Table


class Case(NamedTuple):
    table: Table
    truth: Graph | None = None
    knowledge: Knowledge = Knowledge()
