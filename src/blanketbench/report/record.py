"""How our arrows fared on real tables. A test holds it to results/reference/real/accuracy.tsv."""

TABLES = 10
ARROWS, FORWARDS = 78, 41  # all that the consensus drew, where the true direction is known
SURE_ARROWS, SURE_FORWARDS = 75, 37  # those over 90% sure, were the model right


def record_line(trust: float) -> str:
    if trust < 1:
        right = f"{FORWARDS} of our {ARROWS} arrows pointed the right way"
        partly = f"This table has not shown a fit, so arrows get {trust:.0%} of their weight. "
        partly *= trust > 0
        return f"{partly}On {TABLES} real tables that misfit, {right}."
    return (
        f"This table fits the model, which few real ones do. On {TABLES} that do not, "
        f"{SURE_FORWARDS} of the model's {SURE_ARROWS} sure arrows pointed the right way."
    )
