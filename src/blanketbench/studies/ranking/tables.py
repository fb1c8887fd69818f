import json
from pathlib import Path

import pandas as pd

from blanketbench.report import ranking_tables as tables
from blanketbench.report.paper_table import write_formats
from blanketbench.report.tsv import read_tsv, write_tsv


def tabulate(
    scores: list[Path],
    published: Path,
    instances: Path,
    quality: Path,
    fidelity: Path,
    differences: Path,
    agreement: Path,
    table1: list[Path],
    table2: list[Path],
    resamples: int,
    seed: int,
) -> None:
    columns = [*tables.CELL, "instance", "ranker", *tables.MEASURES]
    measured = pd.DataFrame([json.loads(path.read_bytes()) for path in scores])[columns]
    paper = read_tsv(published)
    cells = tables.quality_table(measured, paper)
    write_tsv(measured, instances, decimals=4)
    write_tsv(cells, quality, decimals=4)
    write_tsv(tables.fidelity_table(cells), fidelity, decimals=4)
    write_tsv(tables.difference_table(measured, resamples, seed), differences, decimals=4)
    write_tsv(tables.agreement_table(measured, paper), agreement, decimals=4)
    write_formats(tables.paper_table1(cells), table1)
    write_formats(tables.paper_table2(cells), table2)
