"""A list, where one value is expected, runs each. Here a config's lists are spelt out."""

import re
from itertools import combinations
from typing import Any

from blanketbench.core.option import declared
from blanketbench.learners.catalogue import sweep
from blanketbench.pipeline.settings import SECTIONS
from blanketbench.studies.spec import study_specs

SPELT_OUT = ("datasets", "rankers", "networks")  # learners and scenarios are, where they are used


def spelt_out(given: dict[str, Any]) -> dict[str, Any]:
    """Each variant gets its own name: an entry's in its catalogue, and a study's as a section."""
    config, names = dict(given), {}
    for catalogue in SPELT_OUT:
        config[catalogue] = {}
        for name in given[catalogue]:
            variants = _variants(given, catalogue, name)
            config[catalogue] |= {name: next(iter(variants.values()))[0]}
            config[catalogue] |= {variant: entry for variant, (entry, _) in variants.items()}
            names[catalogue, name] = list(variants)
    config["learners"] = {
        name: entry | {"ranker": rankers}
        if len(rankers := names.get(("rankers", str(entry.get("ranker"))), ())) > 1
        and "method" in entry
        else entry
        for name, entry in given["learners"].items()
    }
    for study in SECTIONS:
        selected = {
            key: [one for name in chosen for one in names.get((key, name), [name])]
            for key, chosen in given[study].items()
            if key in SPELT_OUT
        }
        for folder, settings in study_variants(study, given[study]).items():
            config[folder] = given[study] | selected | settings
    return config


def study_variants(study: str, section: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By their folders under results/. The first is the study's own, and makes its tables."""
    swept = [name for name, about in declared(SECTIONS[study]).items() if about.option.swept]
    lists = {key: section[key] for key in swept if isinstance(section[key], list)}
    return {
        f"{study}/sweep/{name.removeprefix(study + '_')}" if place else study: settings
        for place, (name, settings) in enumerate(sweep(study, lists, "").items())
    }


def _variants(config: dict[str, Any], catalogue: str, name: str) -> dict[str, tuple[dict, dict]]:
    """Each one's entry, and the settings that tell it from the others."""
    entry = dict(config[catalogue][name])
    options = entry.pop("options") if catalogue == "rankers" else {}
    if catalogue == "rankers":
        entry["impact"] = entry["impact"] or config["impact"]
    if catalogue == "scenarios":  # their sizes share a name, and have a column of their own
        sizes = {"variables": None} if isinstance(entry.pop("variables", 0), list) else {}
    else:
        sizes = {}
    lists = {
        key: v for key, v in (options | entry).items() if isinstance(v, list) and key != "watch"
    }
    found = {}
    for variant, chosen in sweep(name, lists, catalogue).items():
        own = {key: chosen.get(key, value) for key, value in entry.items()}
        if catalogue == "rankers":
            own["options"] = {key: chosen.get(key, value) for key, value in options.items()}
        own |= {"name": name} if catalogue == "networks" else {}
        found[variant] = own, chosen | sizes
    return found


def sweep_plan(study: str, given: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
    """What `shared/sweep.py` needs. `config` is `given`, spelt out. It is empty without a sweep."""
    spec, section, source = (
        study_specs()[study],
        given[study],
        given | {"learners": config["learners"]},
    )
    variants = {
        catalogue.removesuffix("s"): {
            variant: [name, chosen]
            for name in section[catalogue]
            if name in source[catalogue]
            for variant, (_, chosen) in _variants(source, catalogue, name).items()
        }
        for catalogue in spec.compared
    }
    folders = study_variants(study, section)
    everywhere = [*folders[study], *(key for key in spec.axes if len(section[key]) > 1)]
    # The settings of each entry, by its kind. Two entries of a kind never meet in one run.
    owned = [(kind, list(one[1])) for kind, named in variants.items() for one in named.values()]
    owned.append(("study", everywhere))
    figures: set[tuple[str, ...]] = {(key,) for _, keys in owned for key in keys}
    for (kind, keys), (other_kind, others) in combinations([*owned, *owned], 2):
        if kind != other_kind or keys == others:
            figures |= {tuple(sorted({a, b})) for a in keys for b in others}
    plan: dict[str, Any] = {
        "variants": variants,
        "folders": folders,
        "axes": [k for k in everywhere if k in spec.axes],
    }
    plan |= {"units": spec.units, "measures": spec.measures, "figures": sorted(figures)}
    return plan if figures else {}


def sweep_names(plan: dict[str, Any]) -> list[str]:
    """The files, in the study's folder."""
    stems = [re.sub(r"[^\w-]", "-", "_".join(keys)) for keys in plan.get("figures", ())]
    figures = [f"figures/sweep_{stem}.{kind}" for stem in stems for kind in ("png", "pdf")]
    return ["sweep.tsv", "sweep_cells.tsv", *figures] if plan else []
