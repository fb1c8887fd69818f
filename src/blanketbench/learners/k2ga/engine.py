"""The Python side of the kernel: one table, any number of searches and probes."""

from collections.abc import Sequence

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.learners.k2ga.score import SCALE, new_counter, set_spare_column
from blanketbench.learners.k2ga.search import Population, kernel_for, new_population
from blanketbench.learners.k2ga.trie import new_trie, swap_probe

CACHE_ENTRIES = 1 << 23  # 240 MiB when full; untouched pages cost nothing


class Engine:
    """K2GA over `codes[variable, row]`. Adjacency matrices are `[parent, child]`."""

    def __init__(
        self,
        codes: np.ndarray,
        max_parents: int,
        *,
        permitted: np.ndarray | None = None,
        required: np.ndarray | None = None,
        probed: bool = False,
        cache_entries: int = CACHE_ENTRIES,
    ) -> None:
        variables, rows = codes.shape
        if codes.size * np.log(2 * rows) * SCALE >= 2**63 or variables >= 2**16 - 1:
            raise InputError(f"{rows} rows of {variables} columns are too many: take a sample")
        self.nodes = variables + probed
        may_take = np.ones((self.nodes, self.nodes), bool)
        if permitted is not None:
            may_take[:variables, :variables] = permitted.T
        edges = np.zeros((0, 2), np.int64) if required is None else np.argwhere(required)
        self.counter = new_counter(codes, spare_columns=int(probed))
        if not probed:  # one search meets few families, and a small block is quicker to get
            cache_entries = min(cache_entries, 8 * self.nodes**3)
        self.trie = new_trie(may_take, edges, max_parents, cache_entries)
        self.herd: Population | None = None

    def plant(self, column: np.ndarray, position: int) -> None:
        """Put a probe at `position`, in place of the last one."""
        set_spare_column(self.counter, column)
        swap_probe(self.trie, position)

    def search(
        self, generations: int, population: int, seeds: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each seed's best graph, and its score."""
        if self.herd is None or len(self.herd.fitness) != 2 * population:
            self.herd = new_population(population, self.nodes)
        herd = self.herd
        parents = np.empty((len(seeds), self.nodes, len(herd.crossed)), np.int64)
        fitness = np.empty(len(seeds), np.int64)
        starts = np.array(seeds, np.uint64)
        kernel = kernel_for(self.nodes)
        kernel(self.counter, self.trie, herd, int(generations), starts, parents, fitness)
        bits = np.unpackbits(parents.view(np.uint8), axis=2, count=self.nodes, bitorder="little")
        graphs = bits.view(bool).transpose(0, 2, 1)
        if len(self.trie.required):
            sources, targets = self.trie.position[self.trie.required].T
            graphs[:, sources, targets] = True
        return graphs, fitness / SCALE
