"""The default rankers in words, for the report."""

RANKER_WORDS = {
    "lr": "a straight line",
    "additive": "a smooth curve for each column",
    "rf": "a random forest",
    "gpr": "a Gaussian process",
    "tuned": "a Gaussian process on screened columns",
    "sr": "a formula found by symbolic regression",
}
