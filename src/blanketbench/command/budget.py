"""The effort that a budget allows for a table of some size."""

from typing import Any, NamedTuple


class Budget(NamedTuple):
    rows: int
    cells: int  # so that a wide table keeps fewer rows
    folds: int
    probes: int
    ranker_probes: int
    timeout: int
    # Each name, with the most columns at which it is still fast enough.
    learners: dict[str, int]
    continuous_learners: dict[str, int]
    rankers: dict[str, int]


ANY = 1000
BUDGETS = {
    "quick": Budget(
        *(5000, 500_000, 3, 16, 8, 300),
        {"k2ga-large": ANY, "hc-bic": 250, "hc-bdeu": 250, "miic": 100},
        {"guided-quick": 60, "gaussian-hc": 250},
        {"lr": 250, "additive": 250},
    ),
    "standard": Budget(
        *(20_000, 2_000_000, 5, 32, 12, 900),
        {"k2ga-small": ANY, "k2ga-large": ANY, "k2": ANY, "hc-bic": 400, "hc-bdeu": 400}
        | {"hc-aic": 100, "tabu": 250, "miic": 150},
        {"guided": 12, "guided-quick": 150, "gaussian-hc": 400, "gaussian-pc": 60},
        {"lr": 400, "additive": 400, "rf": 150, "tuned": 150},
    ),
    "thorough": Budget(
        *(100_000, 10_000_000, 10, 120, 36, 3600),
        {"k2ga-small": ANY, "k2ga-large": ANY, "k2": ANY, "hc-bic": ANY, "hc-bdeu": ANY}
        | {"hc-aic": 250, "tabu": 400, "miic": 250, "pgmpy-hc": 30, "pc": 20},
        {"guided": 100, "guided-quick": 300, "gaussian-hc": ANY, "gaussian-pc": 100, "glasso": 100},
        {"lr": ANY, "additive": 500, "rf": 400, "gpr": 250, "tuned": 250, "sr": 100},
    ),
}
FULL_PROBES_UP_TO, FEWEST_PROBES = 50, 4  # columns; a wider table gets fewer probes


def plan_study(name: str, columns: int, continuous: bool, chosen: list[str]) -> dict[str, Any]:
    """The config's `evaluate` settings. `chosen` learners replace the budget's, at any width."""
    budget = BUDGETS[name]
    offered = budget.learners | (budget.continuous_learners if continuous else {})
    limits = {
        "learners": {} if chosen else offered,
        "rankers": budget.rankers if continuous else {},
    }
    kept = {kind: [n for n, most in own.items() if columns <= most] for kind, own in limits.items()}
    skipped = [n for own in limits.values() for n, most in own.items() if columns > most]
    probes = budget.probes // 2 if continuous else budget.probes  # their learners are slower
    probes = max(FEWEST_PROBES, probes * min(columns, FULL_PROBES_UP_TO) // columns)
    notes = [f"The {name} budget used {budget.folds} folds and {probes} planted columns."]
    notes += [f"Skipped as too slow for {columns} columns: {', '.join(skipped)}."] * bool(skipped)
    return {
        "learners": chosen or kept["learners"],
        "rankers": kept["rankers"],
        "rows": min(budget.rows, budget.cells // columns),
        "folds": budget.folds,
        "probes": probes,
        "ranker_probes": budget.ranker_probes,
        "notes": notes,
    }
