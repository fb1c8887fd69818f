"""A dry run of the full config against `snakemake --version`.

python benchmarks/dry_run.py [FOLDER]   (a folder with a finished run, or else an empty one)
"""

import statistics
import subprocess
import sys
import tempfile
import time

from blanketbench.pipeline.launch import snakemake_command


def seconds(command: list[str], folder: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    commands = [sys.executable, "-m", "snakemake", "--version"], snakemake_command(["--dry-run"])
    with tempfile.TemporaryDirectory() as empty:
        rounds = [[seconds(c, [*sys.argv[1:], empty][0]) for c in commands] for _ in range(3)]
    version, dry_run = map(statistics.median, zip(*rounds, strict=True))
    print(f"version {version:.2f} s, dry run {dry_run:.2f} s, ratio {dry_run / version:.1f}")
