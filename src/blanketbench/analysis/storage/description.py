"""A user's table's description.json."""

import json
from pathlib import Path

import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.reading.description import Description


def write_description(description: Description, labels: list[list[str]], path: Path) -> None:
    content = description._asdict() | {"columns": description.columns.to_dict("records")}
    path.write_text(json.dumps(content | {"labels": labels}))


def read_description(path: Path) -> Description:
    stored = json.loads(path.read_bytes())
    warnings = [
        TableWarning(*warning) for warning in stored.get("warnings", [])
    ]  # format 1 has none
    return Description(
        stored["title"],
        stored["notes"],
        pd.DataFrame(stored["columns"]),
        warnings,
        stored.get("rows", 0),
        stored.get("follow_up"),
    )


def read_labels(path: Path) -> list[list[str]]:
    """Of the bins. Format 1 has them only here."""
    return json.loads(path.read_bytes())["labels"]
