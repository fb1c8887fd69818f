"""K2GA inside MBR against two hill climbers: same rows and probes, K2 score, 3 parents, one core.

python benchmarks/k2ga_speed.py [--without-pgmpy]
"""

import logging
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum

import blanketbench as bb
from blanketbench.core.binning import bin_table
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import to_adjacency
from blanketbench.learners.k2ga.exact import k2_score
from blanketbench.learners.probed import learn_probed
from blanketbench.scenarios.probes import make_folds, make_probes, paper_design

TABLES = Path(__file__).resolve().parents[1] / "resources" / "uci"
QUERIES, SEEDS, PARENTS = 10, 10, 2
TURN_LENGTHS = 1, 22  # probes


def agrum(frame: pd.DataFrame) -> tuple[np.ndarray, float]:
    """Only the search is timed; pyAgrum's loading of the table would add a quarter or more."""
    learner = pyagrum.BNLearner(frame)
    learner.setNumberOfThreads(1)
    learner.useGreedyHillClimbing().useScoreK2().useNoPrior().setMaxIndegree(3)
    started = time.process_time()
    arcs = learner.learnDAG().arcs()
    seconds = time.process_time() - started
    return to_adjacency(arcs, range(frame.shape[1])), seconds


def pgmpy_seconds(frame: pd.DataFrame) -> float:
    from pgmpy.causal_discovery import HillClimbSearch

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    search = HillClimbSearch("k2", max_indegree=3, return_type="dag", show_progress=False)
    started = time.process_time()
    search.fit(frame.astype(str))
    return time.process_time() - started


def compare(name: str, turn_length: int) -> dict[str, object]:
    codes = encode(bin_table(pd.read_csv(TABLES / f"{name}.tsv", sep="\t"), 3))
    rows = make_folds(codes.shape[1], 5, 0)[0]
    probes = make_probes(codes, *paper_design(QUERIES), PARENTS, 0)
    indices = range(len(probes.strength))
    wanted = dict.fromkeys(indices, range(SEEDS))
    runs = learn_probed(bb.K2GA(100, 20), pd.DataFrame(codes.T), probes, wanted, rows, 0, 0)
    ours, alone, theirs, our_scores, their_scores = [], [], [], [], []
    # In turns, so that all meet the same load. A long turn keeps the caches warm, as a job does.
    for turn in np.array_split(indices, len(indices) // turn_length):
        frames = [
            pd.DataFrame(
                np.insert(codes, probes.position[index], probes.values[index], axis=0)[:, rows].T
            ).add_prefix("v")
            for index in turn
        ]
        started = time.process_time()
        our_graphs = [next(runs) for _ in turn]
        ours.append((time.process_time() - started) / SEEDS / len(turn))
        their_graphs, seconds = zip(*(agrum(frame.copy()) for frame in frames), strict=True)
        theirs.append(np.mean(seconds))
        started = time.process_time()
        for index, frame in zip(turn, frames, strict=True):
            bb.K2GA(100, 20)(frame, index)
        alone.append((time.process_time() - started) / len(turn))
        for frame, graphs, graph in zip(frames, our_graphs, their_graphs, strict=True):
            observed = encode(frame)
            their_scores.append(k2_score(observed, graph))
            our_scores += [k2_score(observed, graph) for graph in graphs]
    return {
        "table": name,
        "probes a turn": turn_length,
        "k2ga ms": 1000 * np.mean(ours),
        "pyAgrum ms": 1000 * np.mean(theirs),
        "ratio": np.mean(theirs) / np.mean(ours),
        "k2ga alone ms": 1000 * np.mean(alone),
        "ratio alone": np.mean(theirs) / np.mean(alone),
        "pgmpy ms": np.nan if "--without-pgmpy" in sys.argv else 1000 * pgmpy_seconds(frame),
        "k2ga score": np.mean(our_scores),
        "pyAgrum score": np.mean(their_scores),
        "% better": 100 * (1 - np.mean(our_scores) / np.mean(their_scores)),
    }


if __name__ == "__main__":
    for columns in (2, 62):  # each has its own kernel
        bb.K2GA(1, 1).fit(pd.DataFrame(np.eye(2, columns, dtype=int)))
    cases = product(["zoo", "lymphography", "sonar"], TURN_LENGTHS)
    results = pd.DataFrame(compare(*case) for case in cases)
    print(results.to_markdown(index=False, floatfmt=".2f"))
