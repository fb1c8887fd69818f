"""The K2 score of Cooper and Herskovits (1992), in fixed point.

Logarithms are sums of rounded logarithms of primes. So sums do not depend on their order, scores
that are equal on paper are equal here, and no way of counting or caching can change a search.
"""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from blanketbench.core import lanes
from blanketbench.core.bits import lowest_set, popcount
from blanketbench.core.compiled import called, entry_point, inlined, spliced
from blanketbench.core.reference import referable

SCALE = 2.0**28
BITSET_STATES = 32  # a column with more states has no bitsets
BITSET_CELLS = 256  # with more cells in a family, a pass over the rows beats a popcount for each
TALLIED_ROWS, LARGEST_BYTE = 2**16, 255  # a tally has 16 bits, and is added up in bytes
TALLIED_SHARE = 0.25  # of the variables; fewer additions are quicker counted one by one


@referable
class Counter(NamedTuple):
    """A table, and room to count one family in it. Memory is linear in the table's size."""

    codes: np.ndarray  # [variable, row]
    states: np.ndarray  # [variable]
    first_bitset: np.ndarray  # [variable], into `bitsets`
    bitsets: np.ndarray  # [state of a variable, word of rows]
    indicators: np.ndarray  # [row, state of a variable]; no rows if they are too many to tally
    tallies: np.ndarray  # [(a cell's, its group's), state of a variable]
    state_scores: np.ndarray  # [state of a variable]
    log_factorial: np.ndarray
    cell_bitsets: np.ndarray  # [cell, word of rows]; a cell is a parent group and a child state
    groups: np.ndarray  # [row], its parent configuration
    cells: np.ndarray  # [row]
    labels: np.ndarray  # [row]
    counts: np.ndarray
    slots: np.ndarray  # hash table for `_relabel`: [slot, (key, label)]


def new_counter(codes: np.ndarray, spare_columns: int = 0) -> Counter:
    variables, rows = codes.shape
    words = -(-rows // lanes.BITS) * lanes.BITS // 64
    used = np.minimum(codes.max(axis=1, initial=0) + 1, BITSET_STATES).tolist()
    starts = list(accumulate([0, *used, *[BITSET_STATES] * spare_columns]))
    own_states = starts[variables]
    padded = own_states + -own_states % (lanes.BITS // 8)
    counter = Counter(
        codes=np.zeros((variables + spare_columns, rows), np.uint32),
        states=np.ones(variables + spare_columns, np.int64),
        first_bitset=np.array(starts[:-1]),
        bitsets=np.zeros((starts[-1], words), np.int64),
        indicators=np.zeros((rows * (rows < TALLIED_ROWS), padded), np.uint8),
        tallies=np.zeros((2, padded), np.uint16),
        state_scores=np.zeros(own_states, np.int64),
        log_factorial=_log_factorials(2 * rows),
        cell_bitsets=np.zeros((BITSET_CELLS, words), np.int64),
        groups=np.zeros(rows, np.int64),
        cells=np.zeros(rows, np.uint32),
        labels=np.zeros(rows, np.int64),
        counts=np.zeros(8 * rows + 256, np.uint32),
        slots=np.zeros((2 << rows.bit_length(), 2), np.int64),
    )
    counter.codes[:variables] = codes
    _fill_bitsets(counter, 0, variables, len(counter.indicators))
    return counter


def set_spare_column(counter: Counter, codes: np.ndarray) -> None:
    """It has no indicators, so it must be scored as an addition on its own."""
    counter.codes[-1] = codes
    _fill_bitsets(counter, len(counter.codes) - 1, len(counter.codes), 0)


@entry_point
def _fill_bitsets(counter: Counter, first: int, end: int, indicated_rows: int) -> None:
    for variable in range(first, end):
        column, start = counter.codes[variable], counter.first_bitset[variable]
        states = 1
        for code in column:
            states = max(states, code + 1)
        counter.states[variable] = states
        if states <= BITSET_STATES:
            for state in range(states):
                for word in range(counter.bitsets.shape[1]):
                    counter.bitsets[start + state, word] = 0
            for row, code in enumerate(column):
                counter.bitsets[start + code, row >> 6] |= 1 << (row & 63)
            for row in range(indicated_rows):
                counter.indicators[row, start + column[row]] = 1


@lru_cache(4)
def _log_factorials(largest: int) -> np.ndarray:
    logs = np.zeros(largest + 1, np.int64)
    for number in range(2, largest + 1):
        if logs[number] == 0:  # prime
            rounded, power = round(np.log(number) * SCALE), number
            while power <= largest:
                logs[power::power] += rounded
                power *= number
    return np.cumsum(logs)


@called
def score_additions(
    counter: Counter, child: int, parents: np.ndarray, additions: np.ndarray, scores: np.ndarray
) -> None:
    """Fill `scores` with the score of `child` given `parents` and each one of `additions`."""
    states = counter.states
    cells = states[child]
    for parent in parents:
        fits = states[parent] <= BITSET_STATES and cells <= BITSET_CELLS
        cells = cells * states[parent] if fits else BITSET_CELLS + 1
    bitset_groups = row_groups = 0  # each is worked out when first needed
    are_many = len(additions) > max(1, TALLIED_SHARE * len(states)) and len(counter.indicators) > 0
    is_tallied = are_many and cells <= BITSET_CELLS and states[child] <= BITSET_STATES
    if is_tallied:
        bitset_groups = _split_bitsets(counter, child, parents)
        _score_every_state(counter, bitset_groups, states[child])
    for index, added in enumerate(additions):
        narrow = max(states[child], states[added]) <= BITSET_STATES
        if narrow and is_tallied:
            score = 0
            for state in range(states[added]):
                score += counter.state_scores[np.uint64(counter.first_bitset[added] + state)]
            scores[index] = score
            continue
        if narrow and cells * states[added] <= BITSET_CELLS:
            if bitset_groups == 0:
                bitset_groups = _split_bitsets(counter, child, parents)
            scores[index] = _by_popcount(counter, bitset_groups, states[child], added)
            continue
        if row_groups == 0:
            row_groups = _group_rows(counter, child, parents)
        if row_groups * states[child] * states[added] <= len(counter.counts):
            scores[index] = _by_histogram(counter, row_groups, states[child], added)
        else:
            scores[index] = _by_hashing(counter, child, added)


@called
def score_family(counter: Counter, child: int, parents: np.ndarray) -> int:
    _group_rows(counter, child, parents)
    for row in range(len(counter.labels)):
        counter.labels[row] = counter.groups[row]
    return _score_labels(counter, child)


@inlined
def _split_bitsets(counter: Counter, child: int, parents: np.ndarray) -> int:
    """Fill `cell_bitsets`, the child's state varying fastest; return the number of groups."""
    cell_bitsets, bitsets, words = counter.cell_bitsets, counter.bitsets, counter.bitsets.shape[1]
    groups = 1
    for word in range(0, words, lanes.count_of(bitsets)):
        groups, cells = 1, counter.states[child]
        for cell in range(cells):
            rows = lanes.load(bitsets, (counter.first_bitset[child] + cell) * words + word)
            lanes.store(cell_bitsets, cell * words + word, rows)
        for parent in parents:
            states = counter.states[parent]
            for state in range(states - 1, -1, -1):
                rows = lanes.load(bitsets, (counter.first_bitset[parent] + state) * words + word)
                for cell in range(cells):
                    both = lanes.load(cell_bitsets, cell * words + word) & rows
                    lanes.store(cell_bitsets, (state * cells + cell) * words + word, both)
            groups, cells = groups * states, cells * states
    return groups


@inlined
def _score_every_state(counter: Counter, groups: int, child_states: int) -> None:
    """Fill `state_scores`. Adding up a cell's rows of indicators counts it for all additions."""
    log_factorial, scores = counter.log_factorial, counter.state_scores
    of_cell, of_group = counter.tallies[0], counter.tallies[1]
    steps, nothing = range(0, len(of_cell), lanes.count_of(of_cell)), lanes.repeat(of_cell, 0)
    for state in range(len(scores)):
        scores[state] = 0
    for group in range(groups):
        in_group = 0
        for cell in range(group * child_states, (group + 1) * child_states):
            in_cell = _tally(counter, counter.cell_bitsets[cell], of_cell)
            for state in range(len(scores) if in_cell > 1 else 0):
                scores[state] += log_factorial[of_cell[state]]
            for at in steps:
                lanes.store(of_group, at, lanes.load(of_group, at) + lanes.load(of_cell, at))
                lanes.store(of_cell, at, nothing)
            in_group += in_cell
        for state in range(len(scores) if in_group else 0):
            scores[state] += _group_term(log_factorial, np.int64(of_group[state]), child_states)
        for at in steps:
            lanes.store(of_group, at, nothing)


@inlined
def _tally(counter: Counter, bitset: np.ndarray, tallies: np.ndarray) -> int:
    """Add the indicators of the rows in `bitset`, and return how many those are."""
    indicators, starts, count = counter.indicators, counter.labels, 0
    for word in range(len(bitset)):
        left = bitset[word]
        while left:
            starts[np.uint64(count)] = (word * 64 + lowest_set(left)) * len(tallies)
            left, count = left & (left - 1), count + 1
    for first in range(0, count, LARGEST_BYTE):
        for at in range(0, len(tallies), lanes.count_of(indicators)):
            ones = lanes.repeat(indicators, 0)
            for row in range(first, min(first + LARGEST_BYTE, count)):
                ones += lanes.load(indicators, starts[np.uint64(row)] + at)
            so_far = lanes.load_beside(ones, tallies, at)
            lanes.store(tallies, at, lanes.plus_narrower(so_far, ones))
    return count


@spliced
def _by_popcount(counter: Counter, groups: int, child_states: int, added: int) -> int:
    """Fixed sizes let LLVM unroll the two short inner loops. Numba would compile each literal."""
    words = (len(counter.groups) + 63) // 64
    if words <= 2:
        return _with_words(counter, groups, child_states, added, np.int64(2))
    if words == 3:
        return _with_words(counter, groups, child_states, added, np.int64(3))
    return _popcounts(counter, groups, child_states, added, words)


@inlined
def _with_words(counter: Counter, groups: int, child_states: int, added: int, words: int) -> int:
    if child_states == 2:
        return _popcounts(counter, groups, np.int64(2), added, words)
    if child_states == 3:
        return _popcounts(counter, groups, np.int64(3), added, words)
    return _popcounts(counter, groups, child_states, added, words)


@inlined
def _popcounts(counter: Counter, groups: int, child_states: int, added: int, words: int) -> int:
    log_factorial, cell_bitsets, score = counter.log_factorial, counter.cell_bitsets, 0
    for state in range(counter.states[added]):
        rows = counter.bitsets[np.uint64(counter.first_bitset[added] + state)]
        for group in range(groups):
            total = 0
            for child_state in range(child_states):
                cell, count = np.uint64(group * child_states + child_state), 0
                for word in range(words):
                    count += popcount(cell_bitsets[cell, word] & rows[word])
                total += count
                score += log_factorial[np.uint64(count)]
            score += _group_term(log_factorial, total, child_states)
    return score


@inlined
def _group_rows(counter: Counter, child: int, parents: np.ndarray) -> int:
    """Fill `groups` and `cells`; return a bound on the groups that is at most the rows."""
    groups, count = counter.groups, 1
    for row in range(len(groups)):
        groups[row] = 0
    for parent in parents:
        states = counter.states[parent]
        for row in range(len(groups)):
            groups[row] = groups[row] * states + counter.codes[parent, row]
        count *= states
        if count > len(groups):
            count = _relabel(groups, counter.slots)
    for row in range(len(groups)):
        counter.cells[row] = groups[row] * counter.states[child] + counter.codes[child, row]
    return count


@inlined
def _by_histogram(counter: Counter, groups: int, child_states: int, added: int) -> int:
    counts, log_factorial, column = counter.counts, counter.log_factorial, counter.codes[added]
    cells = groups * child_states
    for row in range(len(column)):
        counts[np.uint64(column[row] * cells + counter.cells[row])] += 1
    score = 0
    for group in range(groups * counter.states[added]):
        total = 0
        for cell in range(group * child_states, (group + 1) * child_states):
            count = counts[np.uint64(cell)]
            total += count
            score += log_factorial[count]
        score += _group_term(log_factorial, total, child_states)
    for cell in range(cells * counter.states[added]):
        counts[cell] = 0
    return score


@spliced
def _by_hashing(counter: Counter, child: int, added: int) -> int:
    for row in range(len(counter.labels)):
        counter.labels[row] = counter.groups[row] * counter.states[added]
        counter.labels[row] += counter.codes[added, row]
    return _score_labels(counter, child)


@called
def _score_labels(counter: Counter, child: int) -> int:
    """Score `child` given the parent configurations in `labels`, however sparse they are."""
    labels, counts, score = counter.labels, counter.counts, 0
    groups = _relabel(labels, counter.slots)
    for row in range(len(labels)):
        counts[labels[row]] += 1
        labels[row] = labels[row] * counter.states[child] + counter.codes[child, row]
    for group in range(groups):
        score += _group_term(counter.log_factorial, counts[group], counter.states[child])
        counts[group] = 0
    cells = _relabel(labels, counter.slots)
    for row in range(len(labels)):
        counts[labels[row]] += 1
    for cell in range(cells):
        score += counter.log_factorial[counts[cell]]
        counts[cell] = 0
    return score


@inlined
def _group_term(log_factorial: np.ndarray, rows: int, child_states: int) -> int:
    return (
        log_factorial[np.uint64(child_states - 1)]
        - log_factorial[np.uint64(rows + child_states - 1)]
    )


@called
def _relabel(keys: np.ndarray, slots: np.ndarray) -> int:
    """Replace `keys` by 0, 1, 2... in order of first sight; return how many differ."""
    for slot in range(len(slots)):
        slots[slot, 0] = -1
    distinct, last = 0, len(slots) - 1
    for row in range(len(keys)):
        slot = ((keys[row] * 0x2545F4914F6CDD1D) >> 32) & last
        while slots[slot, 0] != keys[row] and slots[slot, 0] != -1:
            slot = (slot + 1) & last
        if slots[slot, 0] == -1:
            slots[slot, 0], slots[slot, 1] = keys[row], distinct
            distinct += 1
        keys[row] = slots[slot, 1]
    return distinct
