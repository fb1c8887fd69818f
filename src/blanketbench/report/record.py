"""How our arrows fared on real tables. A test holds it to results/reference/real/accuracy.tsv."""

from blanketbench.models.constants import SURE

TABLES = 7  # of measurements whose order is known; none shows a fit
ARROWS, FORWARDS = 73, 28  # all that the consensus drew there
SURE_ARROWS, SURE_FORWARDS = 12, 12  # those that it was over 90% sure of, on any table


def record_line(trust: float) -> str:
    if trust < SURE:
        right = f"{FORWARDS} of our {ARROWS} arrows pointed the right way"
        partly = (
            "The table does not clearly fit the model, so directions are shrunk toward 0.5, and "
            f"keep {trust:.0%} of their weight. "
        )
        return (
            f"{partly * (trust > 0)}On {TABLES} real tables where the model was misspecified, "
            f"{right}."
        )
    return (
        "This table fits the model, which few real ones do. On the benchmark tables that do, "
        f"{SURE_FORWARDS} of {SURE_ARROWS} arrows with a probability over 90% pointed the right "
        "way."
    )
