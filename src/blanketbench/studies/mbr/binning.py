from pathlib import Path

from blanketbench.core.binning import bin_table
from blanketbench.core.tsv import read_tsv, write_tsv


def bin_dataset(table: Path, binned: Path, bins: int) -> None:
    write_tsv(bin_table(read_tsv(table), bins), binned)
