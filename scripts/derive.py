"""Write the files that follow from the declared options and from the list of dependencies."""

import json
import tomllib
from pathlib import Path
from typing import Literal, get_args, get_origin

import yaml
from packaging.requirements import Requirement
from reference import reference_page

from blanketbench.core.option import REQUIRED, declared
from blanketbench.core.versions import name_in, versions_behind
from blanketbench.pipeline.config import config_schema, resolve_config
from blanketbench.pipeline.settings import CATALOGUES, SECTIONS, Config

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- scripts/derive.py writes the rest. -->"


def derived_files():
    manual = (ROOT / "config/README.md").read_text().partition(MARK)[0]
    return {
        "config/README.md": f"{manual}{MARK}\n{reference()}",
        "config/config.yaml": default_config(),
        "config/schema.json": json.dumps(config_schema().json_schema(), ensure_ascii=False) + "\n",
        "docs/reference.md": reference_page(),
        "envs/environment.yaml": conda_environment(),
    }


def reference():
    parts = [_table("General", Config)]
    parts += [_table(f"`{name}`: each entry", entry) for name, entry in CATALOGUES.items()]
    parts += [_table(f"`{name}`", section) for name, section in SECTIONS.items()]
    for name, about in declared(SECTIONS["evaluate"]).items():
        if hasattr(about.type, "_fields"):
            parts.append(_table(f"`evaluate.{name}`", about.type))
    return "".join(parts)


def _table(title, record):
    lines = [f"\n## {title}\n", " ".join(record.__doc__.split()), ""]
    lines += ["| key | meaning | default | limits |", "|---|---|---|---|"]
    for name, (hint, option, default) in declared(record).items():
        is_empty = default in (REQUIRED, None, (), {}) or hasattr(default, "_fields")
        usual = "" if is_empty else f"`{_yaml(default)}`"
        lines.append(f"| `{name}` | {option.help}. | {usual} | {_limits(hint, option)} |")
    return "\n".join(lines) + "\n"


def _limits(hint, option):
    if get_origin(hint) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(hint))
    ends = {"from": option.least, "above": option.above, "to": option.most, "below": option.below}
    numbers = " ".join(f"{word} {end:,}" for word, end in ends.items() if end is not None)
    return numbers or "".join(_limits(part, option) for part in get_args(hint))


def _yaml(value):
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1000)[1:-2]


def default_config():
    config = resolve_config({})
    lines = [
        "# yaml-language-server: $schema=schema.json",
        "# Every setting at its default: the papers' scale. Edit this, or give --configfile a file",
        "# of your own with only what differs. The catalogues are in catalogues.yaml.",
        "",
        *_settings(Config, config, ""),
    ]
    for name, section in SECTIONS.items():
        lines += ["", f"# {section.__doc__}", f"{name}:", *_settings(section, config[name], "  ")]
    return "\n".join(lines) + "\n"


def _settings(record, values, indent):
    for name, (_, option, _) in declared(record).items():
        yield f"{indent}{name}: {_yaml(values[name])} # {option.help}"


def conda_environment():
    """Snakemake is left out, since it lends itself to each script."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    asked = {name_in(line) for line in project["dependencies"]} - {"snakemake"}
    needed = {name_in(pin) for name in asked for pin in versions_behind(name)}
    lines = (ROOT / "envs/requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    here = {"python_version": "3.11", "python_full_version": "3.11.0"}
    chosen = [
        f"      - {pin.name}{pin.specifier}\n"
        for pin in pins
        if name_in(pin.name) in needed and (not pin.marker or pin.marker.evaluate(here))
    ]
    return (
        "# The jobs' environment under `--sdm conda`: pyproject.toml's libraries, at the pins of\n"
        "# requirements.txt. scripts/derive.py writes it.\n"
        "channels:\n  - conda-forge\ndependencies:\n  - python=3.11\n  - pip\n  - pip:\n"
    ) + "".join(chosen)


if __name__ == "__main__":
    for name, text in derived_files().items():
        (ROOT / name).write_text(text)
