"""What the names of a study's methods stand for."""

from typing import Any

from blanketbench.learners.built_in import METHODS

REGRESSORS = {
    "LeastSquares": "linear regression",
    "SymbolicRegression": "symbolic regression, by genetic programming",
    "Forest": "a random forest",
    "GaussianProcess": "Gaussian process regression, with initial length scales of {start}",
    "ConvergedProcess": "Gaussian process regression, fitted to convergence",
    "ScreenedProcess": (
        "our own ranker: the average of two Gaussian processes, each on preselected inputs"
    ),
    "AdditiveCurves": "a smooth curve for each input",
}


def methods_in_words(config: dict[str, Any], study: str) -> dict[str, str]:
    words = {}
    for name in config[study].get("learners", ()):
        options = dict(config["learners"].get(name, {"function": "our pooled graph"}))
        method = METHODS.get(str(options.get("method")))
        kind = next(options.pop(key) for key in ("method", "function", "command") if key in options)
        words[name] = _with_options(method.words if method else str(kind), options)
    for name in config[study].get("rankers", ()):
        ranker = config["rankers"][name]
        code = ranker["regressor"] or ranker["function"]
        ours = REGRESSORS.get(code.rpartition(".")[2]) if code.startswith("blanketbench.") else None
        options = dict(ranker["options"])
        if ours and "{start}" in ours:
            start = str(options.pop("start", "sqrt"))
            ours = ours.format(start=start.replace("sqrt", "√(number of inputs)"))
        words[name] = _with_options(ours or code, options)
    return words


def _with_options(words: str, options: dict[str, Any]) -> str:
    settings = ", ".join(f"{key} {value}" for key, value in options.items())
    return words.replace("`", "") + (f" ({settings})" if settings else "")
