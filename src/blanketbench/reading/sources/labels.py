"""Numbers with labels, as Stata, SPSS, SAS and R's haven store them."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.reading.options import Reading

_NO_ANSWER = re.compile(
    r"refus|do(n.?t| not) know|unknown|missing|no answer|inapplicable|^(dk|na|n/a)$"
    r"|not (applicable|asked|answered|ascertained|stated)",
    re.IGNORECASE,
)


def with_labels(
    codes: pd.Series, labels: Mapping[Any, str], is_ordinal: bool, reading: Reading
) -> tuple[Any, list[str]]:
    """The column, and notes. A number with a label at a few values stays a number."""
    present = sorted(codes.replace("", None).dropna().unique())
    labelled = [code for code in present if code in labels]
    is_scale = is_ordinal or len(present) > MOST_NUMBERED_CATEGORIES
    is_scale |= len(labelled) <= max(3, len(present) / 2)
    if is_scale and len(labelled) < len(present) and not isinstance(present[0], str):
        kept = {word.lower() for word in reading.not_na}
        gaps = [c for c in labelled if _NO_ANSWER.search(labels[c]) and f"{c:g}" not in kept]
        notes = [
            f"In {codes.name!r}, {code:g} is labelled {labels[code]!r}, and counts as missing "
            f"(--not-na {code:g} keeps it)."
            for code in gaps
        ]
        return codes.astype(float).mask(codes.isin(gaps)), notes
    words = [labels.get(code, str(code).removesuffix(".0")) for code in present]
    levels = list(dict.fromkeys(words))  # codes that share a label are one level
    return pd.Categorical(codes.map(dict(zip(present, words, strict=True))), levels, is_ordinal), []
