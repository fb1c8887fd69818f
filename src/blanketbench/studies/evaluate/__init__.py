"""A user's own table, with each task as a job."""

import re
from typing import Any

from blanketbench.core.errors import require_file
from blanketbench.reading.options import UCI_ID
from blanketbench.studies.spec import StudySpec


def _check(config: dict[str, Any]) -> None:
    for key in ("table", "truth", "dag"):
        if not re.fullmatch(UCI_ID, path := config["evaluate"][key] or ""):
            require_file(f"evaluate.{key}", path)


SPEC = StudySpec(uses=("impact", "learners", "rankers", "timeout"), check=_check)
