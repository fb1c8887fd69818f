"""The command line's flags, which follow from the declared options."""

import argparse
from collections.abc import Sequence
from importlib import metadata
from typing import Any, Literal, NoReturn, get_args, get_origin

from blanketbench.analysis.keywords import OfEffect, OfEvaluate, Saving, flag_of
from blanketbench.core.errors import InputError
from blanketbench.core.option import Declared, declared
from blanketbench.effects.question import Question
from blanketbench.reading.options import Reading

SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
COMMANDS = {
    "effect": "estimate one column's effect on another, in seconds and with no graph",
    "learn": "learn your table's graph, and write a report",
    "ask": "put a question to a saved study, with no refit",
    "evaluate": "as `learn`, and also compare learners on your table",
    "inspect": "show how a table is read",
    "run": "run the workflow in this folder; all arguments go to Snakemake",
    "clean": "remove the cached results that a folder's current tables no longer need",
    "example": "copy an example into this folder: heart is invented; nhefs and plant are real",
}
FOLDER = "a saved study; its report gets the answer, unless you give an --out"
TABLE = "a text, Excel, Parquet, SPSS, Stata, SAS, R or ARFF file, or a UCI id"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> Parser:
    parser = Parser(prog="blanketbench", description="Which structure learner to trust on a table.")
    parser.add_argument("--version", action="version", version=metadata.version("blanketbench"))
    commands = parser.add_subparsers(dest="command", required=True)
    # No abbreviations: a later flag would break the scripts that came to rely on one.
    of = {
        name: commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in COMMANDS.items()
    }
    of["example"].add_argument(
        "name",
        nargs="?",
        choices=["heart", "nhefs", "plant"],
        default="heart",
        help="heart, nhefs or plant",
    )
    of["clean"].add_argument(
        "folder", nargs="?", default=".", help="a workflow's folder, or an --out"
    )
    of["clean"].add_argument("--dry-run", action="store_true", help="only list the files")
    taken = {"effect": OfEffect.includes, "evaluate": OfEvaluate.includes, "inspect": [Reading]}
    taken |= {"learn": OfEvaluate.includes, "ask": [Saving, Question]}
    for command, records in taken.items():
        name, what = ("folder", FOLDER) if command == "ask" else ("table", TABLE)
        of[command].add_argument(name, help=what)
        for record in records:
            group = of[command].add_argument_group(str(record.__doc__).lower().rstrip("."))
            for name, about in declared(record).items():
                if command == "learn" and name in ("learners", "profile"):
                    continue
                keyword = about.option.keyword or name
                group.add_argument(flag_of(name, record), dest=keyword, **_flag(about))
    return parser


def _flag(about: Declared) -> dict[str, Any]:
    """Its words stay text: they are read and checked as a keyword's value is."""
    hint, option, default = about
    kinds = {get_origin(part) or part: part for part in (*get_args(hint), hint)}
    usual = f" (default: {default})" if default or type(default) is int else ""
    flag: dict[str, Any] = {
        "help": option.help[0].lower() + option.help[1:] + usual,
        "default": None,
    }
    if bool in kinds:
        return flag | {"action": "store_true" if hint is bool else argparse.BooleanOptionalAction}
    words = "|".join(get_args(kinds[Literal])) if Literal in kinds else ""
    flag["metavar"] = option.metavar or words or ("N" if {int, float} & set(kinds) else "COLUMN")
    if option.nargs or Sequence in kinds:
        action = "extend" if hint in (Sequence[str], Sequence[Any]) else "append"
        flag |= {"action": action, "nargs": option.nargs or "+"}
        flag["help"] = f"{flag['help']} (repeatable)"
    return flag


def keywords_of(options: argparse.Namespace) -> dict[str, Any]:
    given = {key: value for key, value in vars(options).items() if value is not None}
    if "separator" in given:
        given["separator"] = SEPARATORS.get(given["separator"].lower(), given["separator"])
    if any(len(words) < 3 for words in given.get("order", ())):
        raise InputError("--order needs a column, and then its levels from lowest to highest")
    if "order" in given:
        given["order"] = {column: levels for column, *levels in given["order"]}
    if words := [word for group in given.get("intervened", ()) for word in group]:
        flags = dict(word.split("=", 1) for word in words if "=" in word)
        if len(words) > 1 and not all("=" in word for word in words):
            raise InputError("--intervened takes one column, or any number of FLAG=TARGET")
        given["intervened"] = flags or words[0]
    if words := [word for group in given.get("set", ()) for word in group]:
        if not all("=" in word for word in words):
            raise InputError("--set takes COLUMN=VALUE")
        given["set"] = dict(word.split("=", 1) for word in words)
        if len(given["set"]) < len(words):
            raise InputError("--set names a column twice")
    return given
