"""Where the workflow's own files are: inside an installed wheel, or in a checkout."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
STUDIES = PROJECT / "resources" / "studies"
TEMPLATES = PACKAGE / "report" / "page" / "template"


@cache
def bundled_networks(suffix: str) -> dict[str, Path]:
    """The networks in pgmpy's wheel. Its own loader is deprecated, and the successor downloads."""
    spec = find_spec("pgmpy")
    assert spec and spec.origin
    paths = sorted(Path(spec.origin).parent.glob(f"utils/example_models/*{suffix}"))
    return {path.name.removesuffix(suffix): path for path in paths}
