"""The effort that a budget allows for a table. Each learner's own widths are in its spec."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from blanketbench.core.option import Option, count, names
from blanketbench.core.words import counted
from blanketbench.learners.availability import is_installed
from blanketbench.learners.built_in import PRESETS
from blanketbench.learners.method import ANY_WIDTH, View
from blanketbench.reading.options import MOST_ROWS

if TYPE_CHECKING:
    from blanketbench.core.table import Table


class Budgeted:
    """The budget decides each of these that is null."""

    learners: Annotated[list[str] | None, names("The learners to compare")] = None
    rankers: Annotated[Sequence[str] | None, names("The rankers, for a continuous table")] = None
    rows: Annotated[int | None, count("The learners get a sample of so many", 10, MOST_ROWS)] = None
    folds: Annotated[int | None, count("Folds for the held-out measures", 2, 1000)] = None
    probes: Annotated[int | None, count("Probes for each learner", 2)] = None
    ranker_probes: Annotated[int | None, count("Probes for each ranker", 2)] = None
    notes: Annotated[Sequence[str] | None, Option("For the report: what was left out")] = None


class Effort:
    """How learners are compared."""

    budget: Annotated[
        Literal["quick", "standard", "thorough"],
        Option("How many learners, rows, folds and probes"),
    ] = "standard"
    truth: Annotated[str | None, Option("A known graph to score against", "FILE")] = None


class Budget(NamedTuple):
    rows: int
    cells: int  # so that a wide table keeps fewer rows
    folds: int
    probes: int
    probed_rows: int  # probes are most of the runs, and only compare the learners
    ranker_probes: int
    timeout: int
    rankers: Mapping[str, int]  # each with the most columns at which it is still fast enough


BUDGETS = {
    "quick": Budget(
        rows=5000,
        cells=500_000,
        folds=3,
        probes=16,
        probed_rows=1000,
        ranker_probes=8,
        timeout=300,
        rankers={"lr": 250, "additive": 250},
    ),
    "standard": Budget(
        rows=20_000,
        cells=2_000_000,
        folds=5,
        probes=32,
        probed_rows=5000,
        ranker_probes=12,
        timeout=900,
        rankers={"lr": 400, "additive": 400, "rf": 150, "tuned": 150},
    ),
    "thorough": Budget(
        rows=100_000,
        cells=10_000_000,
        folds=10,
        probes=120,
        probed_rows=100_000,
        ranker_probes=36,
        timeout=3600,
        rankers={"lr": ANY_WIDTH, "additive": 500, "rf": 400, "gpr": 250, "tuned": 250, "sr": 100},
    ),
}
FULL_PROBES_UP_TO, FEWEST_PROBES = 50, 4  # columns; a wider table gets fewer probes
QUICK_CELLS = 50_000  # up to so many, all the probes take only seconds


def spares_probes(budget: str, table: "Table") -> bool:
    """Whether a learner that is clearly behind after the folds goes without the probes."""
    return budget != "thorough" and table.rows * len(table.columns) > QUICK_CELLS


def most_rows(budget: str, columns: int) -> int:
    return min(BUDGETS[budget].rows, BUDGETS[budget].cells // columns)


def spend(name: str, table: "Table", given: Mapping[str, Any], lags: int = 0) -> dict[str, Any]:
    """The config's `evaluate` settings. Those in `given` stand, whatever the table's width."""
    budget, columns = BUDGETS[name], len(table.columns)
    widths = {
        "learners": _learner_widths(name, table),
        "rankers": budget.rankers if table.is_continuous else {},
    }
    probes = budget.probes // 2 if table.is_continuous else budget.probes  # slower learners
    settings: dict[str, Any] = {
        "rows": most_rows(name, columns),
        "folds": budget.folds,
        "probes": max(FEWEST_PROBES, probes * min(columns, FULL_PROBES_UP_TO) // columns),
        "ranker_probes": budget.ranker_probes,
    }
    # A series' earlier values are so alike that they slow a search as twice as many others would.
    skipped, searched = (
        [],
        {"learners": min(columns * (1 + 2 * lags), ANY_WIDTH), "rankers": columns},
    )
    for kind, limits in widths.items():
        if kind not in given:
            settings[kind] = [learner for learner, most in limits.items() if searched[kind] <= most]
            skipped += [learner for learner, most in limits.items() if searched[kind] > most]
    settings |= given
    effort = f"{settings['folds']} folds and {settings['probes']} planted columns"
    if table.rows > budget.probed_rows and not table.is_continuous:
        effort += f", the latter on a random {budget.probed_rows:,} rows"
    notes = [f"The {name} budget used {effort}."]
    if skipped:
        size = f"{columns} columns" + f" at {counted(lags, 'lag')}" * bool(lags)
        notes.append(f"Skipped as too slow for {size}: {', '.join(skipped)}.")
    return {"notes": notes} | settings


def _learner_widths(budget: str, table: "Table") -> dict[str, int]:
    return {
        name: preset.widths[budget]
        for name, (method, preset) in PRESETS.items()
        if budget in preset.widths
        and (method.view != View.NUMBERS or table.is_continuous)
        and (not method.needs_numbers or table.is_numeric)
        and is_installed(method.needs)
    }
