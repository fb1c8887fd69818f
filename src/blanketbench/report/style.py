"""One look for every figure. Colours are Okabe and Ito's; markers repeat what colours say."""

from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
COLOURS += ["#882255", "#999933", "#332288"]  # Tol's, for a benchmark's many learners
MARKERS = "os^DvPX*<>"
GREY = "#777777"

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "lines.markersize": 4,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "blanketbench",
        "text.parse_math": False,  # names stay text, whatever dollar signs they hold
    }
)


def series(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def panels(
    rows: int, columns: int, width: float = 3.2, height: float = 2.7, **shared: Any
) -> tuple[Figure, np.ndarray]:
    figure = Figure((width * columns + 0.4, height * rows + 0.5), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def shared_legend(figure: Figure, columns: int = 4) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def pictures(figure: Figure) -> list[bytes]:
    """As PNG, and as PDF."""
    files = {"png": BytesIO(), "pdf": BytesIO()}
    for kind, file in files.items():
        undated = {"CreationDate": None} if kind == "pdf" else None
        # The layout alone can push a square panel's title off the page.
        figure.savefig(file, format=kind, dpi=160, metadata=undated, bbox_inches="tight")
    return [file.getvalue() for file in files.values()]


def dots(axes: Any, places: Any, table: Any, column: str, **look: Any) -> None:
    """A row for each value of `column`, with the interval that `_low` and `_high` give."""
    look = {"color": "black", "marker": "o"} | look
    axes.hlines(places, table[f"{column}_low"], table[f"{column}_high"], color=look["color"])
    axes.plot(table[column], places, linestyle="", **look)
