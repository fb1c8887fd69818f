"""A study's findings without what could give a row away, or a folder of the user's machine."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.core.case import AllRows
from blanketbench.core.rare import FEWEST
from blanketbench.core.table import Column, Scale
from blanketbench.effects.question import Question
from blanketbench.effects.results import Caveat, NamedEffect
from blanketbench.reading.description import Description
from blanketbench.report.findings import Answers, Findings
from blanketbench.report.sharing.prose import FEW, RARE, Veil, rare_labels, without_folders

PROSE = ("note", "reason", "assumption", "settle_with", "contrast", "detail")
TOO_FEW = f"Its figures are not shared, since {FEW} rows are at one of its levels."
WITHHELD = {"withheld": "see the copy in .blanketbench"}  # no setting takes this
OF_FILES = ("Read ", "--truth ", "--dag ")  # notes that begin so quote no cell of the table
CUTS = r"; for learners of categories, [^;]*"  # they are some rows' own values


def veil_of(rows: AllRows, description: Description, question: Question) -> Veil:
    return Veil(rows.table.present.columns, description.columns["column"], rows, _asked(question))


def shared(findings: Findings) -> Findings:
    case, description, answers = findings.case, findings.description, findings.answers
    whole = findings.all_rows.table if findings.all_rows else case.table
    names = description.columns["column"]
    veil = Veil(whole.present.columns, names, findings.all_rows, _asked(answers.question))
    columns = description.columns.assign(
        note=description.columns["note"].str.replace(CUTS, "", regex=True)
    )
    columns = _prose(columns, veil)
    notes = [note if note.startswith(OF_FILES) else veil(note) for note in description.notes]
    warnings = _warnings(description.warnings, veil)
    table = replace(case.table, columns=list(map(_relabelled, case.table.columns)))
    return findings._replace(
        case=case._replace(table=table),
        description=description._replace(notes=notes, columns=columns, warnings=warnings),
        entries=[e._replace(function=without_folders(e.function)) for e in findings.entries],
        advice=findings.advice._replace(scores=_prose(findings.advice.scores, veil)),
        answers=shared_answers(answers, veil, case.table.rows),
        config=_config(findings.config, veil),
    )


def shared_answers(answers: Answers, veil: Veil, rows: int) -> Answers:
    question, changed = answers.question, dict[str, Any]()
    if answers.named:
        changed["named"] = _named(answers.named, veil, question)
    if answers.effects is not None:
        effects = _without_unadjusted(answers.effects, answers.named, question)
        changed["effects"] = _effects(effects, veil)
    for name, level in ("associations", "at"), ("what_if", "level"):
        if (table := getattr(answers, name)) is not None:
            pairs = zip(table["column"], table[level], strict=True)
            is_shown = np.array([at not in veil.rare.get(own, ()) for own, at in pairs], bool)
            changed[name] = _prose(table[is_shown], veil)
    if (bars := answers.outcomes) is not None:
        bars = bars[~bars["at"].isin(veil.rare.get(question.outcome or "", ()))]
        sides = {side: _without_few(bars[side], rows) for side in ("before", "after")}
        changed["outcomes"] = bars.assign(**sides)
    settings = {n: RARE if str(v) in veil.rare.get(n, ()) else v for n, v in question.set.items()}
    return answers._replace(
        question=question._replace(set=settings),
        notes=list(map(veil, answers.notes)),
        scale=veil(answers.scale),
        withheld=_warnings(answers.withheld, veil),
        open_question=veil(answers.open_question),
        **changed,
    )


def _asked(question: Question) -> list[str | None]:
    return [question.outcome, question.exposure, question.by]


def _named(named: NamedEffect, veil: Veil, question: Question) -> NamedEffect:
    levels, exposure = named.levels, question.exposure or ""
    rare = [*veil.rare.get(exposure, ()), *levels.loc[levels["rows"] < FEWEST, "level"]]
    veil.rare[exposure] = rare  # some levels are rare only among the rows that were used
    levels = _common(levels, ~levels["level"].isin(rare))
    # With the rows, a share or a curve would give the count of events back.
    is_few, figures = _has_few_events(levels), ["events", "mean", "adjusted", "low", "high"]
    if is_few.any():
        levels[figures] = levels[figures].mask(is_few, axis=0)
    overlap = named.overlap[named.overlap["level"].isin(levels["level"])]
    sizes = overlap["level"].map(levels.set_index("level")["rows"]).astype(float)
    subgroups = _common(named.subgroups, named.subgroups["rows"] >= FEWEST)
    return NamedEffect(
        effects=_effects(_without_unadjusted(named.effects, named, question), veil),
        cases=_prose(named.cases[~_contrasts_any(named.cases, rare)], veil),
        levels=levels,
        balance=named.balance,
        overlap=overlap.assign(share=_without_few(overlap["share"], sizes)),
        subgroups=subgroups[~_contrasts_any(subgroups, rare)],
        curve=named.curve[~named.curve["level"].isin([*rare, *levels["level"][is_few]])],
        warnings=_warnings(named.warnings, veil),
        plan=_prose(named.plan, veil),
    )


def _common(table: pd.DataFrame, is_kept: pd.Series) -> pd.DataFrame:
    """If any part is left out, the others' counts are rounded, or the total would give it away."""
    kept = table[is_kept].copy()
    return (
        kept if is_kept.all() else kept.assign(rows=(kept["rows"] + FEWEST // 2) // FEWEST * FEWEST)
    )


def _has_few_events(levels: pd.DataFrame) -> pd.Series:
    return (levels["events"] < FEWEST) | (levels["rows"] - levels["events"] < FEWEST)


def _without_unadjusted(
    effects: pd.DataFrame, named: NamedEffect | None, question: Question
) -> pd.DataFrame:
    """One level's risk and the plain difference would give the other's count of events."""
    if not named or not _has_few_events(named.levels[named.levels["rows"] >= FEWEST]).any():
        return effects
    effects = effects.copy()
    effects.loc[effects["cause"] == question.exposure, effects.columns.str.startswith("unadj")] = (
        np.nan
    )
    return effects


def _effects(effects: pd.DataFrame, veil: Veil) -> pd.DataFrame:
    """A contrast with a rare level would give away its few rows' outcomes."""
    is_rare = np.zeros(len(effects), bool)
    for cause in effects["cause"].unique():
        is_own = (effects["cause"] == cause).to_numpy()
        is_rare |= is_own & _contrasts_any(effects, veil.rare.get(cause, ()))
    effects = _prose(effects, veil)
    if not is_rare.any():
        return effects
    figures = effects.select_dtypes("floating").columns.drop(["is_cause", "rows"], errors="ignore")
    effects.loc[is_rare, figures] = np.nan
    said = {"contrast": "a rare level", "note": TOO_FEW, "caveat": str(Caveat.DESIGN)}
    effects.loc[is_rare, list(said)] = list(said.values())
    # The contrasts that have figures lead, and one line stands for a cause's others.
    is_repeat = is_rare & effects.duplicated(["cause", "contrast", "lag"]).to_numpy()
    return pd.concat([effects[~is_rare], effects[is_rare & ~is_repeat]], ignore_index=True)


def _contrasts_any(table: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
    def has_one(contrast: str) -> bool:
        ends = ((f"{label} against ", f" against {label}") for label in labels)
        return any(contrast.startswith(start) or contrast.endswith(end) for start, end in ends)

    return np.array(list(map(has_one, table["contrast"])), bool)


def _without_few(shares: pd.Series, rows: Any) -> pd.Series:
    return shares.where(shares.astype(float) * rows > FEWEST - 1 / 2, 0.0)


def _prose(table: pd.DataFrame, veil: Veil) -> pd.DataFrame:
    """A row's words may name its own column's values, and not the column."""
    subject = next((name for name in ("column", "cause") if name in table), None)
    about, table = table[subject] if subject else [""] * len(table), table.copy()
    for name in table.columns.intersection(PROSE) if len(table) else ():
        pairs = zip(table[name], about, strict=True)
        table[name] = [veil(text, own) if isinstance(text, str) else text for text, own in pairs]
    return table


def _warnings(warnings: Sequence[TableWarning], veil: Veil) -> list[TableWarning]:
    return [warning._replace(message=veil(warning.message)) for warning in warnings]


def _relabelled(column: Column) -> Column:
    rare = rare_labels(column) if column.labels or column.scale == Scale.BINARY else []
    labels = {level: column.label(level) for level in column.levels} if rare else column.labels
    return replace(column, labels={at: RARE if own in rare else own for at, own in labels.items()})


def _config(value: Any, veil: Veil, key: str = "") -> Any:
    """A setting that names a rare value is withheld whole, so that it cannot run without it."""
    if _names_a_rare_value(key, value, veil):
        return dict(WITHHELD)
    if isinstance(value, Mapping):
        return {name: _config(item, veil, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_config(item, veil) for item in value]
    is_path = isinstance(value, str) and value not in veil.names | veil.harmless
    return without_folders(value) if is_path and "/" in value else value


def _names_a_rare_value(key: str, value: Any, veil: Veil) -> bool:
    if key in ("na", "not_na") and isinstance(value, list | tuple):
        # The rows that --na emptied cannot be counted now. A word, or a run of nines, is a code.
        texts = (text for text in map(str, value) if text not in veil.harmless)
        return any(re.search(r"\d", text) and not re.fullmatch(r"-?9*\d", text) for text in texts)
    if key in ("order", "set") and isinstance(value, Mapping):
        given = ((name, own if key == "order" else [own]) for name, own in value.items())
        return any({*map(str, levels)} & {*veil.rare.get(name, ())} for name, levels in given)
    return False
