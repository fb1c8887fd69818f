"""The command line's flags."""

import argparse
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, NoReturn

from blanketbench.compare.budget import BUDGETS
from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading

SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


class Orders(argparse.Action):
    def __call__(self, parser: Any, options: Any, words: Any, flag: Any = None) -> None:
        column, *levels = words
        if len(levels) < 2:
            parser.error("--order needs a column, and then its levels from lowest to highest")
        options.order = (options.order or {}) | {column: levels}


class Experiments(argparse.Action):
    def __call__(self, parser: Any, options: Any, words: Any, flag: Any = None) -> None:
        earlier = options.intervened or {}
        if all("=" in word for word in words) and not isinstance(earlier, str):
            options.intervened = earlier | dict(word.split("=", 1) for word in words)
        elif len(words) == 1 and not earlier:
            options.intervened = words[0]
        else:
            parser.error("--intervened takes one column, or any number of FLAG=TARGET")


def build_parser() -> Parser:
    parser = Parser(prog="blanketbench", description="Which structure learner to trust on a table.")
    parser.add_argument("--version", action="version", version=metadata.version("blanketbench"))
    commands = parser.add_subparsers(dest="command", required=True)
    # No abbreviations: a later flag would break the scripts that came to rely on one.
    evaluate, inspect, _ = (
        commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in [
            ("evaluate", "compare learners on your table, and write a report"),
            ("inspect", "show how a table is read"),
            ("run", "run the workflow in this folder; all arguments go to Snakemake"),
        ]
    )
    purpose = "copy an example into this folder: heart is invented, and nhefs is a real study"
    example = commands.add_parser("example", help=purpose, description=purpose)
    example.add_argument("name", nargs="?", choices=["heart", "nhefs"], default="heart")
    _add_study_flags(evaluate)
    _add_reading_flags(evaluate)
    _add_reading_flags(inspect)
    return parser


def reading_of(options: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Reading` that the user gave."""
    given = {field: getattr(options, field) for field in Reading._fields}
    return {field: value for field, value in given.items() if value is not None}


def _add_study_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add(
        "--learner",
        dest="learners",
        action="append",
        metavar="NAME|FILE.py:FUNCTION",
        help="repeatable; names replace the default set, and your own functions join it",
    )
    add("--budget", choices=BUDGETS, default="standard", help="the effort (default: standard)")
    add("--truth", metavar="FILE", help="a known graph to score against, in a format of --dag's")
    add("--cores", type=_whole(1), metavar="N", help="(default: all)")
    add("--random-state", type=_whole(0), metavar="N", help="the seed (default: 0)")
    add("--profile", metavar="DIR", help="a Snakemake profile, such as profiles/slurm")
    ask = parser.add_argument_group("what you ask").add_argument
    ask("--outcome", metavar="COLUMN", help="estimate each other column's effect on this one")
    ask("--exposure", metavar="COLUMN", help="estimate this column's effect, on all rows")
    before = "these came before the exposure, and are adjusted for"
    ask("--adjust", nargs="+", action="extend", metavar="COLUMN", help=before)
    ask("--adjust-all", action="store_true", help="all other columns came before the exposure")
    whose = "the effect in all rows (default), in the exposed, or where the levels overlap"
    ask("--estimand", choices=["ate", "att", "overlap"], type=str.lower, help=whose)
    ask("--by", metavar="COLUMN", help="also give the effect in each subgroup of this column")
    ask("--dag", metavar="FILE", help="check your own graph: dagitty, DOT, lines of A -> B, ...")
    ask("--hidden", action="store_true", help="allow for causes that the table lacks")
    rows = parser.add_argument_group("how rows belong together").add_argument
    rows("--time", metavar="COLUMN", help="they are a series, in the order of this column")
    rows(
        "--lags",
        type=_whole(1),
        metavar="N",
        help="steps that a cause may lie back (default: chosen)",
    )
    rows("--group", metavar="COLUMN", help="they are repeats of one person, site or batch")
    design = parser.add_argument_group("how the study was designed").add_argument
    design(
        "--event", metavar="COLUMN", help="the outcome is a time; this says if the event ended it"
    )
    design("--horizon", type=float, metavar="TIME", help="compare risks by then (default: chosen)")
    design("--weights", metavar="COLUMN", help="each row's sampling weight")
    design("--cluster", metavar="COLUMN", help="rows were sampled or treated in these clusters")
    design(
        "--instrument", metavar="COLUMN", help="it affects the outcome only through the exposure"
    )
    experiments = "a column that lists what was set in each row, or flags with their targets"
    design(
        "--intervened",
        nargs="+",
        action=Experiments,
        metavar="COLUMN|FLAG=TARGET",
        help=experiments,
    )
    sites = "sites or conditions, whose targets are not known"
    design("--context", nargs="+", action="extend", metavar="COLUMN", help=sites)
    known = parser.add_argument_group("what you know (each is repeatable)").add_argument
    edge: dict[str, Any] = {"nargs": 2, "action": "append", "metavar": ("FROM", "TO")}
    known("--require", help="this edge is there", **edge)
    known("--forbid", help="this edge is not", **edge)
    tier = "give tiers earliest first; no edge points into an earlier one"
    known("--tier", dest="tiers", nargs="+", action="append", metavar="COLUMN", help=tier)
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    known("--first", help="no other column causes these", **columns)
    known("--last", help="these cause no other column", **columns)


def _add_reading_flags(parser: Parser) -> None:
    parser.add_argument(
        "table", help="a text, Excel, Parquet, SPSS, Stata, SAS, R or ARFF file, or a UCI id"
    )
    add = parser.add_argument_group("to overrule how the table is read").add_argument
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift-jis")
    add("--separator", type=_separator, metavar="CHARACTER", help="or tab, or space")
    add("--decimal", choices=[".", ","], metavar=".|,", help="the decimal mark")
    add("--sheet", metavar="NAME", help="(default: a workbook's largest)")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row has names")
    add("--skip-rows", type=_whole(0), metavar="N", help="lines above the table")
    for flag, metavar, meaning in [
        ("--na", "TEXT", "this also means missing"),
        ("--not-na", "TEXT", "this is a value, not missing"),
        ("--categorical", "COLUMN", "use its values as they are written"),
        ("--continuous", "COLUMN", "use it as real numbers"),
        ("--exclude", "COLUMN", "set it aside"),
    ]:
        add(flag, action="append", metavar=metavar, help=f"{meaning} (repeatable)")
    order = "its levels, lowest first (repeatable)"
    add("--order", nargs="+", action=Orders, metavar=("COLUMN", "LEVEL"), help=order)
    policy = "auto keeps gaps as gaps; drop leaves out their rows; category makes them a state"
    add("--missing", choices=["auto", "drop", "category"], help=policy)
    add("--bins", type=_whole(2, 50), metavar="N", help="for each real column (default: 3)")


def _whole(least: int, most: float = float("inf")) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            span = f"from {least} to {most}" if most < float("inf") else f"of at least {least}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {span}")
        return int(text)

    return parse


def _separator(text: str) -> str:
    separator = SEPARATORS.get(text.lower(), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError("give one character, or tab, or space")
    return separator
