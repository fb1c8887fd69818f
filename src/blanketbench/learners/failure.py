"""A learner's failure, which a comparison records as its status."""

from blanketbench.core.errors import InputError

MOST_CHARACTERS = 600  # of a failure's detail, which tables and pages repeat


def one_line(text: str) -> str:
    """Short, printable and valid, whatever a learner says."""
    shown = " ".join(text[: 10 * MOST_CHARACTERS].split())
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in shown)
    return shown if len(shown) <= MOST_CHARACTERS else shown[: MOST_CHARACTERS - 1] + "…"


class LearnerError(InputError):
    """A run that gave no usable graph. `status` is the word that tables show for it."""

    def __init__(self, status: str, detail: str) -> None:
        detail = one_line(detail)
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return self.detail
