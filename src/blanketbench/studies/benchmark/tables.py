from pathlib import Path

import pandas as pd

from blanketbench.report import benchmark_tables as tables
from blanketbench.report.tsv import read_tsv, write_tsv
from blanketbench.report.typeset import to_latex, to_markdown


def gather(scores: list[Path], giveaways: list[Path], accuracy: Path, sortability: Path) -> None:
    runs = tables.in_grid_order(_joined(scores))
    write_tsv(runs, accuracy, 4)
    for (learner, status), own in runs[runs["status"] != "ok"].groupby(["learner", "status"]):
        print(f"Warning: {learner} failed {len(own)} runs ({status}): {own['detail'].iloc[0]}")
    means = _joined(giveaways).drop(columns="repeat").groupby(tables.CELL, sort=False).mean()
    write_tsv(means.reset_index(), sortability, 3)


def summarise(accuracy: Path, tsv: Path, markdown: Path, latex: Path, baseline: str) -> None:
    summary = tables.summary_table(_joined([accuracy]), baseline)
    write_tsv(summary, tsv, 4)
    printed = tables.printed_summary(summary, baseline)
    markdown.write_text(to_markdown(printed), encoding="utf-8")
    latex.write_text(to_latex(printed), encoding="utf-8")


def _joined(paths: list[Path]) -> pd.DataFrame:
    text = ["scenario", "learner", "detail"]
    return pd.concat([read_tsv(path, text) for path in paths], ignore_index=True)
