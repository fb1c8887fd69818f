from pathlib import Path

from blanketbench.report import mbr_tables
from blanketbench.report.paper_table import write_formats
from blanketbench.report.tsv import read_all, read_tsv, write_tsv


def complexities(tables: list[Path], table1: list[Path]) -> None:
    write_formats(mbr_tables.complexity_table({p.stem: read_tsv(p) for p in tables}), table1)


def areas(
    samples: list[Path],
    strengths: list[Path],
    published: Path,
    auc: Path,
    differences: Path,
    detection: Path,
    table2: list[Path],
) -> None:
    resampled, paper = read_all(samples), read_tsv(published)
    table = mbr_tables.auc_table(resampled, paper)
    write_tsv(table, auc)
    write_formats(mbr_tables.readable_table(table), table2)
    write_tsv(mbr_tables.difference_table(resampled, paper), differences)
    write_tsv(read_all(strengths), detection)
