from typing import Any

from blanketbench.analysis.prepare import prepare_case, read_as_told, users_comparison
from blanketbench.core.reads import watched


def prepare(settings: dict[str, Any], seed: int) -> dict[str, Any]:
    for path in filter(None, (settings["table"], settings["truth"])):
        watched(path)
    prepared = prepare_case(read_as_told(settings), settings, seed)
    comparison = users_comparison(prepared.case, settings, seed)
    return {"prepared": list(prepared), "comparison": comparison}
