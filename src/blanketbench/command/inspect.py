"""`blanketbench inspect`: the columns as TSV, and the notes on standard error."""

import argparse
import sys

from blanketbench.command.arguments import reading_of
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.table import read_table


def main(options: argparse.Namespace) -> None:
    table = read_table(options.table, Reading(**reading_of(options)))
    table.columns.to_csv(sys.stdout.buffer, sep="\t", index=False, lineterminator="\n")
    sys.stdout.flush()
    print(*table.notes, table.extent, sep="\n", file=sys.stderr)
