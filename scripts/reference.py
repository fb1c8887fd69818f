"""docs/reference.md, from the commands' parser and the public functions' docstrings."""

import argparse
import inspect
import re

import blanketbench as bb
from blanketbench.command.arguments import build_parser

OPENING = """\
# Reference

`scripts/derive.py` writes this page from the code, and the tests run its examples.

## Commands

"""
FLAGS = """
## Flags

In Python each flag is a keyword, with `_` for `-`. `--learner` and `--tier` become `learners` and
`tiers`. A repeatable flag takes a list there; `order` and `set` take a dict.
"""
PYTHON = """
## Python

The examples use this table, in which rain causes soil, and soil causes moss.

```pycon
>>> import numpy as np
>>> import pandas as pd
>>> import blanketbench as bb
>>> rain, soil, moss = np.random.default_rng(0).normal(size=(3, 500)).cumsum(axis=0)
>>> frame = pd.DataFrame({"rain": rain, "soil": soil, "moss": moss})

```
"""


def reference_page():
    commands = next(a for a in build_parser()._actions if a.dest == "command").choices
    parts = [OPENING, "| command | does | argument |\n|---|---|---|\n"]
    for name, parser in commands.items():
        given = [action for action in parser._actions if not action.option_strings]
        words = " ".join(f"`{action.dest.upper()}`: {action.help}." for action in given)
        parts.append(f"| `blanketbench {name}` | {_sentence(parser.description)} | {words} |\n")
    parts += [FLAGS, *_flags(commands), PYTHON]
    for name in ("learn", "evaluate", "effect", "load", "Study", "mbr", "K2GA"):
        parts += _entries(name, getattr(bb, name))
    rest = [name for name in bb.__all__ if f"### `bb.{name}`" not in "".join(parts)]
    return "".join(parts + [part for name in rest for part in _entries(name, getattr(bb, name))])


def _flags(commands):
    groups = {}
    for name, parser in commands.items():
        for group in parser._action_groups:
            for action in group._group_actions:
                if action.option_strings and action.dest != "help":
                    title = "other options" if group.title == "options" else group.title
                    row = groups.setdefault(title, {}).setdefault(action.dest, (action, []))
                    row[1].append(name)
    for title, rows in groups.items():
        yield f"\n### {title.capitalize()}\n\n| flag | meaning | of |\n|---|---|---|\n"
        for action, takers in rows.values():
            words = action.metavar if isinstance(action.metavar, tuple) else [action.metavar]
            more = ["..."] * (action.nargs == argparse.ONE_OR_MORE)
            flag = " ".join(filter(None, [", ".join(action.option_strings), *words, *more]))
            cells = [f"`{flag}`".replace("|", "\\|"), _sentence(action.help), ", ".join(takers)]
            yield f"| {' | '.join(cells)} |\n"


def _entries(name, thing):
    yield f"\n### `bb.{name}`\n\n{_described(name, thing)}"
    members = inspect.getmembers(thing) if inspect.isclass(thing) else []
    members = [(own, member) for own, member in members if not own.startswith("_")]
    if attributes := [(own, member) for own, member in members if not callable(member)]:
        yield "\n| attribute | holds |\n|---|---|\n"
        for own, member in attributes:
            yield f"| `{own}` | {' '.join(member.__doc__.split())} |\n"
    for own, member in members:
        if callable(member):
            yield f"\n#### `{name}.{own}`\n\n{_described(own, member)}"


def _described(name, thing):
    words, _, examples = inspect.getdoc(thing).partition("Examples\n--------\n")
    words, has_flags, _ = words.partition("Parameters\n----------\n")
    parameters = [
        own.replace(annotation=own.empty)
        for own in inspect.signature(thing).parameters.values()
        if own.name != "self"
        and not (has_flags and own.kind == own.KEYWORD_ONLY and own.default is not own.empty)
    ]
    call = str(inspect.Signature(parameters))
    call = re.sub(r"\)$", ", " * bool(parameters) + "**flags)", call) if has_flags else call
    heading = "" if thing is bb.Study else f"`{name}{call}`\n\n"
    return f"{heading}{words.strip()}\n" + f"\n```pycon\n{examples}\n\n```\n" * bool(examples)


def _sentence(text):
    return f"{text[0].upper()}{text[1:]}."
