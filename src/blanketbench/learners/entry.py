"""A learner, with everything that a worker or a job needs to run it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from blanketbench.learners.method import Needs, View

COMMAND_RUNNER = "blanketbench.learners.command:run_command"


class Entry(NamedTuple):
    name: str
    function: str  # `package.module:name` or `FILE.py:name`
    options: Mapping[str, Any] = {}
    view: View = View.BINS
    honours_knowledge: bool = False
    needs_measurements: bool = False
    is_control: bool = False
    is_compiled: bool = False
    needs: Needs | None = None
    takes_seed: bool = True
    needs_time: bool = False
    takes_case: bool = False  # it also gets the case, for what a frame cannot say
    pickled: bytes | None = None  # in place of `function`, for one that lives only in memory
    watch: Sequence[str] = ()  # further files that the user says it depends on
    software: Sequence[str] = ()  # the versions and code that it runs without importing them
    conda: str = ""  # the file or folder of the environment that it runs in

    @property
    def is_built_in(self) -> bool:
        return self.function.startswith("blanketbench.") and self.function != COMMAND_RUNNER

    @property
    def is_empty_graph(self) -> bool:
        return self.function == "blanketbench.learners.controls:empty"

    @property
    def can_stop_early(self) -> bool:
        """It takes `seconds`, and then gives its best graph so far."""
        return self.function == "blanketbench.learners.orders.learner:search_orders"

    @property
    def settings(self) -> dict[str, Any]:
        """As a rule's params show it: plain values, and only those that are not the default."""
        usual = self._field_defaults
        given = {key: value for key, value in self._asdict().items() if value != usual.get(key)}
        return json.loads(json.dumps(given))

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Entry":
        entry = cls(**settings)
        return entry._replace(view=View(entry.view), needs=entry.needs and Needs(*entry.needs))
