"""The default target's processor time against format 2's, on a slice of both papers.

python benchmarks/papers_speed.py

The slice has every table, learner and ranker, at full settings. Its jobs are fewer.
"""

import tempfile
from pathlib import Path

import yaml
from measuring import ROOT, blanketbench, released

SLICE = {
    "mbr": {"parents": [2], "queries": 10},
    "ranking": {"variables": [10, 20, 50], "noise": [0.05], "instances": 1},
}


def seconds(code: Path) -> float:
    with tempfile.TemporaryDirectory() as warm, tempfile.TemporaryDirectory() as folder:
        compiling = ["results/mbr/graphs/zoo/k2ga-small/k1/0-0.npz"]
        compiling += ["results/ranking/relevance/linear/d10/noise0.05/0/sr.npy"]
        blanketbench(["run", *compiling, "--cores", 1], warm, code)
        Path(folder, "slice.yaml").write_text(yaml.safe_dump(SLICE))
        return blanketbench(
            ["run", "--cores", 1, "--configfile", "slice.yaml"], folder, code
        ).seconds


if __name__ == "__main__":
    with released(2) as old:
        ours, theirs = seconds(ROOT), seconds(old)
    print(f"{ours:.0f} processor seconds, against {theirs:.0f}: {ours / theirs:.0%}")
