"""Any learners on any scenarios, scored against the true graphs."""

from typing import Any

from blanketbench.core.errors import require_file, require_known
from blanketbench.core.locations import bundled_networks
from blanketbench.learners.catalogue import Catalogue, sweep
from blanketbench.scenarios.combinations import check_keys
from blanketbench.scenarios.scenario import WITH_GRAPH, Scenario
from blanketbench.studies.spec import Section, StudySpec


def scenario_of(config: dict[str, Any], name: str) -> dict[str, Any]:
    is_real = name in WITH_GRAPH and name not in bundled_networks(".bif.gz")
    return config["scenarios"].get(name, {"real" if is_real else "network": name})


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
        check_keys(name, scenario_of(config, name))
        for _, variant in variants(name, scenario_of(config, name)):
            for key in ("bif", "table", "truth"):
                require_file(f"scenarios.{name}.{key}", getattr(variant, key))
            if variant.real:
                require_known(f"scenarios.{name}.real", variant.real, [*WITH_GRAPH])
            if variant.network:
                require_known(f"scenarios.{name}.network", variant.network, published)
    if study["baseline"]:
        names = Catalogue(config).names(study["learners"])
        require_known("benchmark.baseline", study["baseline"], names)


SPEC = StudySpec(
    uses=("impact", "learners", "rankers", "scenarios", "timeout"),
    kept=(
        *("accuracy.tsv", "summary.tsv", "summary.md", "sortability.tsv", "ranks.tsv"),
        *("figures/rows.png", "figures/time.png", "figures/edges.png", "figures/ranks.png"),
    ),
    check=_check,
    sources=lambda study: dict.fromkeys(study["scenarios"], study["repeats"]),
    scores_consensus=True,
    compared=("scenarios", "learners"),
    axes=("rows",),
    units=("scenario", "repeat"),
    measures=("skeleton_f1", "arrow_f1", "shd", "auprc", "seconds"),
    section=Section(
        title="The benchmark",
        about="Every learner on every scenario, scored against the true graph.",
        figures={
            "figures/rows.png": "Accuracy against the number of rows.",
            "figures/time.png": "Accuracy against time.",
            "figures/ranks.png": "Mean ranks. Two learners differ where their bars do not overlap.",
            "figures/precision_recall.png": "Edges: a curve for scores, and a point for a graph.",
        },
        tables={"summary.tsv": "Means over the repeats"},
    ),
)
