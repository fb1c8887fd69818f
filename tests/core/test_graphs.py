"""Graphs and equivalence classes, against pgmpy and enumeration."""

from itertools import combinations, permutations

import numpy as np
import pytest
from graphs import graph_of, random_dag
from pgmpy.base import DAG

from blanketbench.core.equivalence import to_cpdag, to_dag
from blanketbench.core.graph import Graph, Mark, blankets, without_cycles


@pytest.mark.parametrize("seed", range(25))
def test_equivalence_classes_equal_pgmpys(seed):
    dag = random_dag(8, seed)
    theirs = DAG(list(map(tuple, np.argwhere(dag).tolist()))).to_pdag()
    undirected = [edge[::step] for edge in theirs.undirected_edges for step in (1, -1)]
    cpdag = to_cpdag(dag)
    assert (cpdag == graph_of(8, *theirs.directed_edges, *undirected)).all()
    assert (to_cpdag(to_dag(cpdag)) == cpdag).all() and (blankets(cpdag) == blankets(dag)).all()


def colliders(dag):
    return {
        (a, child, b)
        for child, parents in enumerate(dag.T)
        for a, b in combinations(np.flatnonzero(parents), 2)
        if not dag[a, b] and not dag[b, a]
    }


@pytest.mark.parametrize("seed", range(60))
def test_knowledge_directs_what_every_dag_that_fits_it_shares(seed):
    rng = np.random.default_rng(seed)
    dag = np.triu(rng.random((5, 5)) < 0.7, 1)
    known, linked = dag & (rng.random((5, 5)) < 0.3), dag | dag.T
    orders = map(np.array, permutations(range(5)))
    directed = (linked & (place[:, None] < place) for place in orders)
    fitting = [d for d in directed if d[known].all() and colliders(d) == colliders(dag)]
    assert (to_cpdag(dag, known) == np.any(fitting, axis=0)).all()


def test_meeks_fourth_rule():
    dag = graph_of(4, (0, 1), (0, 2), (0, 3), (3, 2), (2, 1))
    assert not to_cpdag(dag, known=graph_of(4, (3, 2), (2, 1)))[1, 0]


def test_a_graph_has_a_mark_at_each_end():
    matrix = graph_of(3, (1, 0), (1, 2), (2, 1))
    graph = Graph.from_matrix(list("abc"), matrix)
    assert graph.edges() == [(1, 0, Mark.TAIL, Mark.ARROW), (1, 2, Mark.TAIL, Mark.TAIL)]
    assert (graph.matrix == matrix).all()


def test_only_the_edges_on_a_cycle_lose_their_direction():
    cycle = [(0, 1), (1, 2), (2, 0)]
    mended = without_cycles(graph_of(4, *cycle, (2, 3), (3, 3)))
    assert (mended == graph_of(4, *cycle, *(edge[::-1] for edge in cycle), (2, 3))).all()
