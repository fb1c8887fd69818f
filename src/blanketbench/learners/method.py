"""How a built-in learner is described. The descriptions themselves are in `built_in.py`."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

ANY_WIDTH = 1000


class View(StrEnum):
    BINS = "bins"
    NUMBERS = "numbers"
    AS_IS = "as is"


VIEW_WORDS = {
    View.BINS: "numbers in bins; incomplete rows left out, or past 10%, missing as a category",
    View.NUMBERS: "categories as codes; incomplete rows left out, or past 10%, mean imputation",
    View.AS_IS: "each column on its own scale, with its missing values",
}


class Needs(NamedTuple):
    """Software that is not installed everywhere."""

    install: str  # the command that installs it
    module: str = ""
    program: str = ""
    library: str = ""  # of R


class Preset(NamedTuple):
    """A named learner: a method, with options."""

    name: str
    options: Mapping[str, Any] = {}
    widths: Mapping[str, int] = {}  # the budgets that run it, each up to so many columns


class Method(NamedTuple):
    name: str
    function: str  # `module:name` under blanketbench.learners, of `learn(frame, seed, **options)`
    words: str
    options: tuple[str, ...] = ()
    presets: tuple[Preset, ...] = ()  # without any, one of the method's own name
    view: View = View.BINS
    honours_knowledge: bool = False
    needs_measurements: bool = False  # it is not applicable to a table of categories alone
    needs_numbers: bool = False  # a budget runs it only if nearly every column has an order
    needs_time: bool = False
    takes_case: bool = False  # it also gets the case, for what a frame cannot say
    takes_seed: bool = True
    conversion: str = ""  # what it gets of a table, if its view does not say it all
    is_control: bool = False
    is_compiled: bool = False  # its kernels are loaded before a run is timed
    needs: Needs | None = None

    @property
    def gets(self) -> str:
        return self.conversion or VIEW_WORDS[self.view]
