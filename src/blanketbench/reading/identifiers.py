"""Columns that name rows, and measure nothing."""

import re

import numpy as np
import pandas as pd

ID_NAME = re.compile(
    r"(^|[\W_]|(?-i:[a-z](?=I)))(id|uuid|guid|key|code|nr|no|number|zip|postcode)\.?$"
    r"|^id[\W_]|^(index|row|rownames?|#|unnamed: \d+)$"
    r"|^(seqn|subj(ect)?|patient|participant|respondent|person|serial|(p|pat|subj|case|hh)id)$"
    r"|(^|[\W_])((tele)?phone|telefon|tel|mobile|fax|ssn|isbn|iban)$",
    re.IGNORECASE,
)
LONG_CODE, FEWEST_CODES = 9, 10  # digits; values
SLIPS = 0.25  # of an id's rows; a spelling that is as common as the other is another id


def numbered_ids(text: pd.Series) -> np.ndarray:
    """Ids that differ in case are different, unless one spelling is a rare slip. A gap is -1."""
    written, spellings = pd.factorize(text)
    merged = pd.factorize(spellings.str.lower())[0]
    counts = pd.Series(np.bincount(written[written >= 0], minlength=len(merged))).groupby(merged)
    clashing = counts.size() > 1
    if counts.max()[clashing].sum() <= (1 - SLIPS) * counts.sum()[clashing].sum():
        return written
    return np.append(merged, -1)[written]


def written_as_code(distinct: pd.Series, rows: int) -> str:
    """Why these texts are codes, though most would pass for numbers; or nothing."""
    texts = distinct.head(200).tolist()
    if len(texts) <= FEWEST_CODES:
        return ""
    whole = [text for text in texts if re.fullmatch(r"\+?\d[\d ]*", text)]
    if len(whole) < len(texts) / 2:
        return ""
    lengths = np.array([len(re.sub(r"\D", "", text)) for text in whole])
    if lengths.min() >= 4 and any(text.startswith("0") for text in whole):
        return "codes with leading zeros"
    is_distinct = len(distinct) > 0.9 * rows
    is_one_length = np.ptp(lengths) == 0 or all(text.startswith("+") for text in whole)
    if lengths.min() >= LONG_CODE and is_distinct and is_one_length:
        return "long numbers of one length, like phone numbers"
    lettered = [text for text in texts if re.search(r"[^\W\d]", text) and re.search(r"\d{3}", text)]
    if np.median(lengths) >= 4 and lettered and len(whole) + len(lettered) > 0.9 * len(texts):
        return f"codes such as {lettered[0]!r}"
    return ""


def numbered_as_code(name: str, known: np.ndarray, is_unnamed: bool) -> str:
    """`is_unnamed`: it is the first column, and the header has nothing above it."""
    distinct, is_whole = len(np.unique(known)), (known % 1 == 0).all()
    if is_unnamed and (distinct == len(known) or (is_whole and distinct > len(known) / 3)):
        return "it has no name, like the row names that R and pandas write"
    if not is_whole or distinct <= FEWEST_CODES:
        return ""
    if ID_NAME.search(name):
        return "whole numbers named as an identifier"
    if distinct == len(known) >= max(20, 0.9 * (np.ptp(known) + 1)):
        return "it numbers the rows"
    if name == "column_1" and distinct > 0.8 * len(known) and np.median(known) >= 10_000:
        return "long numbers that rarely repeat"
    return ""
