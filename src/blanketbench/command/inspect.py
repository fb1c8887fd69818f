"""`blanketbench inspect`: the columns as TSV, and the notes on standard error."""

import argparse
import sys

from blanketbench.command.arguments import reading_of
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table


def main(options: argparse.Namespace) -> None:
    read = read_table(options.table, Reading(**reading_of(options)))
    read.columns.to_csv(sys.stdout.buffer, sep="\t", index=False, lineterminator="\n")
    sys.stdout.flush()
    warnings = [f"Warning: {warning.message}" for warning in read.warnings]
    print(*read.notes, *warnings, read.extent, sep="\n", file=sys.stderr)
