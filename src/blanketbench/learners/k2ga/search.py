"""The genetic search, reconstructed from section 2 of Holness (2007).

An individual is a 16-bit key for each node and a symmetric skeleton. A node may take a parent
whose key is smaller and whom the skeleton permits.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from blanketbench.core import lanes
from blanketbench.core.bits import (
    Generator,
    generator,
    lowest_bits,
    lowest_set,
    popcount,
    random_word,
    two_below,
)
from blanketbench.core.compiled import entry_point, inlined, spliced
from blanketbench.core.reference import by_reference, referable
from blanketbench.learners.k2ga.keys import blend_keys, smaller_keys
from blanketbench.learners.k2ga.score import Counter
from blanketbench.learners.k2ga.trie import DEPTH, LOST, Trie, choose_parents, set_type
from blanketbench.learners.k2ga.walks import WALK, step

CLOSED_SHARE = 16  # a new skeleton lacks about one pair in this many
AT_ONCE = 8  # an individual seldom has more nodes to decode
LAST_KEY = 32767  # pads a row of keys: it precedes nothing


@referable
class Population(NamedTuple):
    """Two generations, in alternating halves. Arrays are flat, nodes padded to whole lanes."""

    keys: np.ndarray  # [slot, node padded to whole words]
    skeleton: np.ndarray  # [slot, word, node], as are the next two
    chosen: np.ndarray
    consulted: np.ndarray
    scores: np.ndarray  # [slot, node]
    fitness: np.ndarray  # [slot]
    allowed: np.ndarray  # [slot, word, node]
    stale: np.ndarray  # [slot, word], the nodes that neither parent's decoding fits
    walks: np.ndarray  # one for each of those in a generation
    mother: np.ndarray  # [slot], as is the next
    father: np.ndarray
    crossed: np.ndarray  # [word], the nodes taken from the father


class Shape(NamedTuple):
    nodes: int
    padded: int
    words: int


def new_population(size: int, nodes: int) -> Population:
    sets = set_type(nodes)
    in_lanes = lanes.BITS // 8 // sets.itemsize
    slots, words, padded = 2 * size, -(-nodes // 64), nodes + -nodes % in_lanes
    keys, scores = (
        lanes.aligned(slots * words * 64, np.int16),
        lanes.aligned(slots * padded, np.int64),
    )
    all_sets = lanes.aligned(4 * slots * words * padded, sets)
    keys[:], scores[:], all_sets[:] = LAST_KEY, 0, 0
    skeleton, chosen, consulted, allowed = all_sets.reshape(4, -1)
    return Population(
        keys=keys,
        skeleton=skeleton,
        chosen=chosen,
        consulted=consulted,
        scores=scores,
        fitness=np.zeros(slots, np.int64),
        allowed=allowed,
        stale=np.zeros(slots * words, np.int64),
        walks=np.zeros(size * nodes + AT_ONCE, WALK),
        mother=np.zeros(slots, np.int64),
        father=np.zeros(slots, np.int64),
        crossed=np.zeros(words, np.int64),
    )


def _kernel(name: str, fixed_words: int) -> Callable[..., None]:
    """A literal number of words lets the compiler drop every loop over them. 0 stands for any."""

    def evolve(
        counter: Counter,
        trie: Trie,
        herd: Population,
        generations: int,
        seeds: np.ndarray,
        parents: np.ndarray,
        fitness: np.ndarray,
    ) -> None:
        """Search once for each seed. Fill `parents[seed, node, word]` and `fitness[seed]`."""
        runs, nodes, words = parents.shape
        shape = Shape(nodes, len(herd.scores) // len(herd.fitness), fixed_words or words)
        table, cache, population = by_reference(counter), by_reference(trie), by_reference(herd)
        for run in range(runs):
            best = _search(table, cache, population, generations, shape, generator(seeds[run]))
            fitness[run] = herd.fitness[best]
            for node in range(nodes):
                for word in range(words):
                    parents[run, node, word] = herd.chosen[_cell(shape, best, word, node)]

    evolve.__name__ = evolve.__qualname__ = name  # by which the cache is asked for it
    return entry_point(evolve)


_IN_HALF_A_WORD, _IN_A_WORD = _kernel("in_half_a_word", 1), _kernel("in_a_word", 1)
_IN_MANY_WORDS = _kernel("in_many_words", 0)


def kernel_for(nodes: int) -> Callable[..., None]:
    if set_type(nodes) == np.int32:
        return _IN_HALF_A_WORD
    return _IN_A_WORD if nodes <= 64 else _IN_MANY_WORDS


@spliced
def _search(
    counter: Counter,
    trie: Trie,
    herd: Population,
    generations: int,
    shape: Shape,
    random: Generator,
) -> int:
    """Each step passes over a whole generation, so that no load waits for the store before it."""
    size, best = len(herd.fitness) // 2, 0
    for generation in range(generations + 1):
        young = (generation & 1) * size
        slots = range(young, young + size)
        for slot in slots:
            if generation == 0:
                _randomise(herd, random, shape, slot)
            elif slot == young:  # the first slot keeps the elite
                _cross(herd, random, shape, slot, best, best)
            else:
                mother = _tournament(herd, random, size - young, size)
                father = _tournament(herd, random, size - young, size)
                _cross(herd, random, shape, slot, mother, father)
                _mutate(herd, random, shape, slot)
            _order_required(trie, herd.keys, slot * shape.words * 64)
        for slot in slots:
            _find_earlier(herd, shape, slot)
        for slot in slots:
            _inherit(herd, shape, slot)
        walks = herd.walks[: _list_stale(herd, shape, slots, generation == 0)]
        if shape.words > 1 or not _decode_quickly(trie, herd, shape, walks):
            for walk in walks:
                if shape.words > 1 or walk.taken == LOST:
                    _decode(counter, trie, herd, shape, walk)
        best = _fittest(herd, slots)
    return best


@inlined
def _fittest(herd: Population, slots: range) -> int:
    best, highest = slots.start, herd.fitness[slots.start]
    for slot in slots:
        fitness = herd.fitness[np.uint64(slot)]
        best, highest = slot if fitness > highest else best, max(fitness, highest)
    return best


@inlined
def _cell(shape: Shape, slot: int, word: int, node: int) -> np.uint64:
    # Unsigned, here and elsewhere, so that numba adds no check for negative indices.
    return np.uint64((slot * shape.words + word) * shape.padded + node)


@inlined
def _score_cell(shape: Shape, slot: int, node: int) -> np.uint64:
    return np.uint64(slot * shape.padded + node)


@inlined
def _randomise(herd: Population, random: Generator, shape: Shape, slot: int) -> None:
    for node in range(shape.nodes):
        herd.keys[slot * shape.words * 64 + node] = random_word(random)
        for word in range(shape.words):
            herd.skeleton[_cell(shape, slot, word, node)] = -1
    for _ in range(shape.nodes**2 // (2 * CLOSED_SHARE)):
        _flip_pair(herd, random, shape, slot)


@inlined
def _tournament(herd: Population, random: Generator, first: int, size: int) -> int:
    one, other = two_below(random, size)
    loses = herd.fitness[np.uint64(first + one)] < herd.fitness[np.uint64(first + other)]
    return first + (one ^ ((one ^ other) & -np.int64(loses)))


@inlined
def _cross(
    herd: Population, random: Generator, shape: Shape, slot: int, mother: int, father: int
) -> None:
    """A random half of the nodes take their keys, and the pairs among them, from the father."""
    skeleton, crossed, words = herd.skeleton, herd.crossed, shape.words
    herd.mother[np.uint64(slot)], herd.father[np.uint64(slot)] = mother, father
    for word in range(words):
        crossed[word] = random_word(random)
        child, his, hers = slot * words + word, father * words + word, mother * words + word
        blend_keys(skeleton, herd.keys, child * 64, crossed[word], his * 64, hers * 64)
    for word in range(words):
        pairs = lanes.repeat(skeleton, crossed[word])
        for node in range(0, shape.padded, lanes.count_of(skeleton)):
            maternal = lanes.load(skeleton, _cell(shape, mother, word, node))
            paternal = lanes.load(skeleton, _cell(shape, father, word, node))
            mixed = maternal ^ ((maternal ^ paternal) & pairs)
            taken = crossed[np.uint64(node >> 6)] >> (node & 63)
            links = lanes.select(taken, mixed, maternal)
            lanes.store(skeleton, _cell(shape, slot, word, node), links)


@inlined
def _mutate(herd: Population, random: Generator, shape: Shape, slot: int) -> None:
    node, _ = two_below(random, shape.nodes)
    herd.keys[np.uint64(slot * shape.words * 64 + node)] = random_word(random)
    _flip_pair(herd, random, shape, slot)


@inlined
def _flip_pair(herd: Population, random: Generator, shape: Shape, slot: int) -> None:
    one, other = two_below(random, shape.nodes)
    herd.skeleton[_cell(shape, slot, other >> 6, one)] ^= 1 << (other & 63)
    herd.skeleton[_cell(shape, slot, one >> 6, other)] ^= 1 << (one & 63)


@inlined
def _order_required(trie: Trie, keys: np.ndarray, first: int) -> None:
    """Swap keys until no required edge points backwards."""
    swapped = len(trie.required) > 0
    while swapped:
        swapped = False
        for edge in range(len(trie.required)):
            parent = first + trie.position[trie.required[edge, 0]]
            child = first + trie.position[trie.required[edge, 1]]
            if keys[parent] > keys[child]:
                keys[parent], keys[child] = keys[child], keys[parent]
                swapped = True


@inlined
def _find_earlier(herd: Population, shape: Shape, slot: int) -> None:
    """Fill `allowed` with the nodes of a smaller key."""
    keys, allowed, first = herd.keys, herd.allowed, slot * shape.words * 64
    for word in range(shape.words):
        among = first + word * 64
        for pair in range(0, shape.nodes, 2):
            for node in range(pair, pair + 2):
                key = keys[np.uint64(first + node)]
                allowed[_cell(shape, slot, word, node)] = smaller_keys(allowed, keys, among, key)


@inlined
def _inherit(herd: Population, shape: Shape, slot: int) -> None:
    """Copy each node's decoding from whichever parent's still holds, and note where none does."""
    skeleton, chosen, consulted = herd.skeleton, herd.chosen, herd.consulted
    scores, allowed_sets, inherited = herd.scores, herd.allowed, lanes.repeat(herd.scores, 0)
    mother, father = herd.mother[np.uint64(slot)], herd.father[np.uint64(slot)]
    for block in range(shape.words):
        stale = 0
        for node in range(block * 64, min(block * 64 + 64, shape.padded), lanes.count_of(chosen)):
            unlike_mother = unlike_father = lanes.repeat(chosen, 0)
            for word in range(shape.words):
                child = _cell(shape, slot, word, node)
                allowed = lanes.load(allowed_sets, child) & lanes.load(skeleton, child)
                lanes.store(allowed_sets, child, allowed)
                hers, his = _cell(shape, mother, word, node), _cell(shape, father, word, node)
                unlike_mother |= (allowed & lanes.load(consulted, hers)) ^ lanes.load(chosen, hers)
                unlike_father |= (allowed & lanes.load(consulted, his)) ^ lanes.load(chosen, his)
            for word in range(shape.words):
                hers, his = _cell(shape, mother, word, node), _cell(shape, father, word, node)
                _copy(chosen, _cell(shape, slot, word, node), hers, his, unlike_mother)
                _copy(consulted, _cell(shape, slot, word, node), hers, his, unlike_mother)
            hers, his = _score_cell(shape, mother, node), _score_cell(shape, father, node)
            copied = _copy(scores, _score_cell(shape, slot, node), hers, his, unlike_mother)
            inherited += lanes.folded(copied)
            unlike_both = lanes.select_nonzero(unlike_mother, unlike_father, unlike_mother)
            stale |= lanes.nonzero_bits(unlike_both) << (node & 63)
        herd.stale[np.uint64(slot * shape.words + block)] = stale
    herd.fitness[np.uint64(slot)] = lanes.total(inherited)


@inlined
def _copy(array: np.ndarray, child: int, hers: int, his: int, take_his: Any) -> Any:
    paternal = lanes.load_beside(take_his, array, his)
    values = lanes.select_nonzero(take_his, paternal, lanes.load_beside(take_his, array, hers))
    lanes.store(array, child, values)
    return values


@inlined
def _list_stale(herd: Population, shape: Shape, slots: range, all_are: bool) -> int:
    """Start a walk for each stale node, and count them. Spare writes cost less than branches."""
    walks, count = herd.walks, 0
    for slot in slots:
        for word in range(shape.words):
            stale = herd.stale[np.uint64(slot * shape.words + word)]
            stale = lowest_bits(shape.nodes - word * 64) if all_are else stale
            place, count = count, count + popcount(stale)
            while True:
                for _ in range(AT_ONCE):
                    walk = walks[np.uint64(place)]
                    walk.slot, walk.position = slot, word * 64 + lowest_set(stale)
                    stale, place = stale & (stale - 1), place + 1
                if not stale:
                    break
    return count


@inlined
def _decode_quickly(trie: Trie, herd: Population, shape: Shape, walks: np.ndarray) -> bool:
    """Returns whether no walk got lost.

    The first step shares a loop with setting out, and the last with noting the result. So there are
    at least two, and a spare one stays where it is.
    """
    so_far, hops, starts, entries = trie.so_far, trie.hops, trie.starts, trie.entries
    for walk in walks:
        walk.wanted = (
            herd.allowed[_score_cell(shape, walk.slot, walk.position)] | 1 << walk.position
        )
        walk.first, walk.consulted = starts[walk.position], 0
        step(walk, so_far, hops)
    for _ in range(2, trie.status[DEPTH]):
        for walk in walks:
            step(walk, so_far, hops)
    all_arrived = True
    for walk in walks:
        step(walk, so_far, hops)
        all_arrived &= walk.taken != LOST
        slot, node, consulted = walk.slot, walk.position, walk.consulted
        cell = _score_cell(shape, slot, node)
        herd.chosen[cell], herd.consulted[cell] = consulted & herd.allowed[cell], consulted
        _set_score(herd, shape, slot, node, entries[walk.taken].score)
    return all_arrived


@spliced
def _decode(counter: Counter, trie: Trie, herd: Population, shape: Shape, walk: np.record) -> None:
    """Choose one node's parents afresh."""
    slot, node = np.int64(walk.slot), np.int64(walk.position)
    allowed, chosen, consulted = herd.allowed, herd.chosen, herd.consulted
    for word in range(shape.words):
        chosen[_cell(shape, slot, word, node)] = consulted[_cell(shape, slot, word, node)] = 0
    start = _cell(shape, slot, 0, node)
    score = choose_parents(counter, trie, node, allowed, chosen, consulted, start, shape.padded)
    _set_score(herd, shape, slot, node, score)


@inlined
def _set_score(herd: Population, shape: Shape, slot: int, node: int, score: int) -> None:
    cell = _score_cell(shape, slot, node)
    herd.fitness[slot] += score - herd.scores[cell]
    herd.scores[cell] = score
