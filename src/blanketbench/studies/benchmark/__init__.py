"""Any learners on any scenarios, scored against the true graphs."""

from typing import Any

from blanketbench.core.errors import InputError, require_file, require_known
from blanketbench.core.locations import bundled_networks
from blanketbench.learners.catalogue import Catalogue, sweep
from blanketbench.scenarios.scenario import Scenario
from blanketbench.studies.spec import Section, StudySpec

SOURCES = ("graph", "network", "bif", "table")
BREAKING_THE_MODEL = ("factors", "weak", "uneven")
FOR_RANDOM_GRAPHS = Scenario._fields[
    Scenario._fields.index("variables") : Scenario._fields.index("visits")
]
NOT_IN_SERIES = ("mechanism", "categories", "hidden", "visits", "selection", *BREAKING_THE_MODEL)
IN_SETTINGS, NOT_IN_SETTINGS = ("intervened", "context"), ("lags", "hidden", "selection", "visits")


def scenario_of(config: dict[str, Any], name: str) -> dict[str, Any]:
    return config["scenarios"].get(name, {"network": name})


def variants(name: str, given: dict[str, Any]) -> list[tuple[str, Scenario]]:
    """A sweep, spelt out. The size is no part of a name: the tables have a column for that."""
    sizes: Any = given.get("variables", Scenario._field_defaults["variables"])
    swept = sweep(name, given | {"variables": None}, "scenarios")
    return [
        (variant, Scenario(**settings)._replace(variables=size))
        for variant, settings in swept.items()
        for size in (sizes if isinstance(sizes, list) else [sizes])
    ]


def _check(config: dict[str, Any]) -> None:
    study = config["benchmark"]
    published = [*bundled_networks(".bif.gz"), *bundled_networks(".json")]
    for name in study["scenarios"]:
        _check_keys(name, scenario_of(config, name))
        for _, variant in variants(name, scenario_of(config, name)):
            for key in ("bif", "table", "truth"):
                require_file(f"scenarios.{name}.{key}", getattr(variant, key))
            if variant.network:
                require_known(f"scenarios.{name}.network", variant.network, published)
    if study["baseline"]:
        names = Catalogue(config).names(study["learners"])
        require_known("benchmark.baseline", study["baseline"], names)


def _check_keys(name: str, given: dict[str, Any]) -> None:
    problem = None
    if sum(source in given for source in SOURCES) != 1:
        problem = "give one of graph, network, bif and table"
    elif ("table" in given) != ("truth" in given):
        problem = "a table and its truth go together"
    elif "graph" not in given and (extra := [key for key in FOR_RANDOM_GRAPHS if key in given]):
        problem = f"{extra[0]} is for a random graph"
    elif "lags" in given and (extra := [key for key in NOT_IN_SERIES if key in given]):
        problem = f"{extra[0]} cannot go with lags"
    elif (designs := [key for key in IN_SETTINGS if key in given]) and (
        extra := designs[1:] + [key for key in NOT_IN_SETTINGS if key in given]
    ):
        problem = f"{extra[0]} cannot go with {designs[0]}"
    elif designs and given.get("mechanism") == "discrete":
        problem = f"the discrete mechanism cannot go with {designs[0]}"
    if problem:
        raise InputError(f"config: scenarios.{name}: {problem}")


SPEC = StudySpec(
    uses=("impact", "learners", "rankers", "scenarios", "timeout"),
    kept=(
        *("accuracy.tsv", "summary.tsv", "summary.md", "sortability.tsv"),
        *("figures/rows.png", "figures/time.png", "figures/edges.png"),
    ),
    check=_check,
    sources=lambda study: dict.fromkeys(study["scenarios"], study["repeats"]),
    scores_consensus=True,
    section=Section(
        title="The benchmark",
        about="Every learner on every scenario, scored against the true graph.",
        figures={
            "figures/rows.png": "Accuracy against the number of rows.",
            "figures/time.png": "Accuracy against time.",
        },
        tables={"summary.tsv": "Means over the repeats"},
    ),
)
