"""A learner in words, for the report and the manual."""

import shlex
from typing import NamedTuple

from blanketbench.learners.built_in import METHODS, PRESETS
from blanketbench.learners.entry import Entry
from blanketbench.learners.method import VIEW_WORDS


class About(NamedTuple):
    words: str
    gets: str


def describe(entry: Entry) -> About:
    for method in METHODS.values():
        if entry.function == f"blanketbench.learners.{method.function}":
            score = entry.options.get("score")
            return About(
                method.words + (f", under the {score} score" if score else ""), method.gets
            )
    return About("your own learner", VIEW_WORDS[entry.view])


def rerun_flag(entry: Entry) -> str:
    """Empty for a learner that only a config or a notebook defines."""
    if entry.is_built_in:
        return f"--learner {entry.name}" if entry.name in PRESETS else ""
    return shlex.join(["--learner", entry.function]) if ".py:" in entry.function else ""


def manual_table() -> str:
    """The table in docs/learners.md, which a test holds to this."""
    lines = [
        "| name | `method` | what it is | it gets | options | takes knowledge |",
        "|---" * 6 + "|",
    ]
    for method in METHODS.values():
        names = [preset.name for preset in method.presets] or [method.name]
        cells = [_code(names), _code([method.name]), method.words]
        cells.append("" if method.is_control else method.conversion or method.view.value)
        cells += [_code(method.options), "yes" if method.honours_knowledge else ""]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _code(names: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)
