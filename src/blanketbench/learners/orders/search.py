"""The search over orders, with restarts, on the covariances of a family model's terms."""

import time

import numpy as np

from blanketbench.core.equivalence import apply_meek_rules, to_cpdag, to_dag
from blanketbench.core.graph import topological_order, without_cycles
from blanketbench.learners.orders.gains import make_scratch, toggling_gains
from blanketbench.learners.orders.moves import State, Trial, descend
from blanketbench.learners.orders.parents import FORBIDDEN, Cache, Scorer
from blanketbench.learners.orders.swept import Blocks
from blanketbench.models.family import FamilyModel
from blanketbench.models.prior import edge_odds

CURVES = 3  # of each column, the search may use so many
QUICK_CURVE_COST, EVIDENT_CURVE = 6.0, 9.0  # nats: in a family, and on its own before the search
MOST_RESULTS = 4
CACHED_GAINS, SLOTS_A_COLUMN = 2**24, 2048


class OrderSearch:
    def __init__(
        self,
        model: FamilyModel,
        permitted: np.ndarray,
        required: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.model, self.permitted, self.required, self.rng = model, permitted, required, rng
        self.columns, self.deadline = len(required), np.inf  # by time.perf_counter
        self.is_source = ~(permitted | required).any(axis=0)
        self.odds = edge_odds(np.empty(0), self.columns, model.counted_rows)
        self.blocks, self.has_curve = _blocks(model)
        count, widths = len(self.blocks.column), model.design.straight
        most_terms = min(model.most_terms, len(self.blocks.covariance))
        most_terms = max(most_terms, int((widths @ required).max()))
        needed = np.zeros((self.columns, count), bool)
        needed[:, : self.columns] = required.T
        self.scorer = Scorer(
            self.blocks,
            np.empty((self.columns, count), np.float32),
            needed,
            most_terms,
            make_scratch(self.blocks, most_terms),
            _empty_cache(self.columns, count, rng),
        )
        self._bare = np.zeros((self.columns, most_terms + required.sum(0).max() + 2), np.int32)
        for child, family in enumerate(self._bare):
            parents = np.flatnonzero(required[:, child])
            family[: len(parents) + 1] = [len(parents), *parents]
        curved, firsts = np.unique(self.blocks.column[self.columns :], return_index=True)
        first_curve = np.full(self.columns, -1)
        first_curve[curved] = self.columns + firsts
        self.trial = Trial(
            families=self._bare.copy(),
            scores=np.empty(self.columns),
            changed=np.empty(self.columns, bool),
            moving=self._bare[0].copy(),
            best=self._bare[0].copy(),
            first_curve=first_curve,
            is_parent=np.empty(required.shape, bool),
            is_wanted=np.empty(required.shape, bool),
            sources=int(self.is_source.sum()),
        )

    def run(self, restarts: int) -> list[np.ndarray]:
        """The distinct DAGs that the descents ended in, best first."""
        self._set_costs(with_curves=False)
        starts = [self._first_order(), *self._order_without_knowledge(restarts // 4)]
        descents = (self.descend_from(order, self._bare) for order in starts)
        state = max(descents, key=lambda state: state.scores.sum())
        self.odds = edge_odds(self._strengths(state), self.columns, self.model.counted_rows)
        self._set_costs(with_curves=False)
        if not self.has_curve.size:
            return self._distinct(self._restarted(state, restarts))
        # Least squares takes skewed noise for a curve, so the full model judges between the two.
        straight = self._restarted(state, restarts // 2)
        self._set_costs(with_curves=True)
        curved = self._restarted(straight[0], restarts - restarts // 2)
        first, second = self._distinct(straight), self._distinct(curved)
        children = np.flatnonzero((first[0] != second[0]).any(axis=0)).tolist()
        if self._full_score(second[0], children) > self._full_score(first[0], children):
            first, second = second, first
        return [first[0], second[0], *first[1:]]

    def _restarted(self, state: State, restarts: int) -> list[State]:
        found = [best := self.descend_from(state.order, state.families)]
        for _ in range(restarts):
            if time.perf_counter() > self.deadline:
                break
            found.append(self.descend_from(self._shaken(best.order), best.families, best.order))
            if found[-1].scores.sum() > best.scores.sum() - 1e-3:  # a level step may lead on
                best = found[-1]
        return sorted(found, key=lambda state: -round(state.scores.sum(), 3))

    def _distinct(self, states: list[State]) -> list[np.ndarray]:
        by_score = {round(state.scores.sum(), 2): state for state in states}
        return [self.dag_of(state) for state in list(by_score.values())[:MOST_RESULTS]]

    def _full_score(self, dag: np.ndarray, children: list[int]) -> float:
        fits = (self.model.evidence(c, np.flatnonzero(dag[:, c]).tolist()) for c in children)
        return sum(fits) - self.model.prior_costs(self.odds)[dag].sum()

    def _set_costs(self, with_curves: bool) -> None:
        straight = self.model.occam + self.model.prior_costs(self.odds)
        straight[~self.permitted] = FORBIDDEN
        straight[self.required] = 0
        owners = self.blocks.column[self.columns :]
        curved = self.has_curve & self.permitted[owners] & with_curves
        curve_costs = np.where(
            curved, QUICK_CURVE_COST * self.model.relative_temperature[owners], FORBIDDEN
        )
        self.scorer.costs[:] = np.vstack([straight, curve_costs]).T

    def descend_from(
        self, order: np.ndarray, families: np.ndarray, best_order: np.ndarray | None = None
    ) -> State:
        """If `families` are those of a `best_order`, only the columns near a change are moved."""
        order = with_required_edges(order, self.required)
        order = order[np.argsort(~self.is_source[order], kind="stable")]
        places, is_due = np.argsort(order), np.full(self.columns, True)
        if best_order is not None:
            is_due = places != np.argsort(best_order)
        state = State(order, 2 * places, families.copy(), np.empty(self.columns), is_due)
        descend(
            self.scorer, state, self.trial, self.rng.permutation(np.flatnonzero(~self.is_source))
        )
        return state

    def dag_of(self, state: State) -> np.ndarray:
        dag = np.zeros((self.columns, self.columns), bool)
        children, places = np.nonzero(np.arange(self._bare.shape[1] - 1) < state.families[:, :1])
        dag[self.blocks.column[state.families[children, places + 1]], children] = True
        return dag

    def fit_and_gains(self, child: int, members: np.ndarray) -> tuple[float, np.ndarray]:
        """The log likelihood, and its change from toggling each block."""
        gains, members = np.empty(len(self.blocks.column), np.float32), members.astype(np.int32)
        return toggling_gains(self.blocks, child, members, self.scorer.scratch, gains), gains

    def gains(self, child: int, members: np.ndarray) -> np.ndarray:
        return self.fit_and_gains(child, members)[1]

    def column_gains(self, child: int, members: np.ndarray) -> np.ndarray:
        """From adding each column, with those of its curves that pay."""
        gains = self.gains(child, members).astype(float)
        gains[self.columns :] = np.maximum(gains[self.columns :] - QUICK_CURVE_COST, 0)
        return np.bincount(self.blocks.column, gains)

    def _strengths(self, state: State) -> np.ndarray:
        strengths = []
        for child, family in enumerate(state.families):
            members = family[1 : family[0] + 1]
            parents = members[members < self.columns]
            strengths.append(
                -self.gains(child, members)[parents] - self.model.occam[parents, child]
            )
        return np.concatenate(strengths)

    def _first_order(self) -> np.ndarray:
        """Each next column is the one most tied to an earlier one, so no cause starts far away."""
        starts, end = self.blocks.first[: self.columns], self.blocks.first[self.columns]
        squares = np.pad(self.blocks.covariance[:end, :end] ** 2, (0, 1))
        ties = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
        pull, order = ties.sum(axis=1) * 1e-6, []
        for _ in range(self.columns):
            order.append(int(pull.argmax()))
            pull += ties[order[-1]]
            pull[order[-1]] = -np.inf
        return np.array(sorted(order, key=self.permitted.sum(axis=0).__getitem__))

    def _order_without_knowledge(self, restarts: int) -> list[np.ndarray]:
        """One known direction can turn a whole path round, which no single move does."""
        anything = ~np.eye(self.columns, dtype=bool)
        if self.is_source.mean() >= 1 / 2:  # a series' past, which no path runs back into
            anything[:, self.is_source] = False
        known = self.required | (self.permitted & ~self.permitted.T)
        if not (known & anything.T | self.required).any():
            return []
        free = OrderSearch(self.model, anything, np.zeros_like(known), self.rng).run(restarts)[0]
        linked = to_cpdag(free)
        directed = apply_meek_rules((linked & ~known.T) | (linked.T & known))
        return [topological_order(to_dag(without_cycles(directed)))]

    def _shaken(self, order: np.ndarray) -> np.ndarray:
        order, sources = order.copy(), min(self.trial.sources, self.columns - 1)
        swaps = max(1, round(np.log(self.columns - sources)))
        for pair in self.rng.integers(sources, self.columns, size=(swaps, 2)):
            order[pair] = order[pair[::-1]]
        return order


def with_required_edges(order: np.ndarray, required: np.ndarray) -> np.ndarray:
    """If need be, the ends of required edges are rearranged among their own places."""
    places = np.argsort(order)
    parents, children = np.nonzero(required)
    if (places[parents] < places[children]).all():
        return order.copy()
    bound, sorted_nodes = (required | required.T).any(axis=0), topological_order(required)
    order = order.copy()
    order[bound[order]] = sorted_nodes[bound[sorted_nodes]]
    return order


def _blocks(model: FamilyModel) -> tuple[Blocks, np.ndarray]:
    """Also `[curve, child]`: the child plainly follows that curve. Other curves are left out."""
    design, columns = model.design, len(model.codings)
    if model.correlations is not None:
        first = np.cumsum([0, *design.straight])
        blocks = Blocks(model.correlations, first, np.arange(columns), float(model.counted_rows))
        return blocks, np.zeros((0, columns), bool)
    owners = np.repeat(np.arange(columns), np.diff(design.first))
    orders = np.arange(len(owners)) - design.first[owners]
    is_straight = orders < design.straight[owners]
    straight = _standardised(design.terms[is_straight])
    curves = np.flatnonzero(~is_straight & (orders <= CURVES))
    bent = _standardised(design.terms[curves])

    numbers = np.flatnonzero([not coding.is_category for coding in model.codings])
    first = np.cumsum([0, *design.straight])
    children = straight[first[numbers]]
    links = (children @ straight[first[owners[curves]]].T).T
    gains = model.rows / 2 * (bent @ children.T) ** 2 / (1 - np.minimum(links**2, 1 - 1e-6))
    has_curve = np.zeros((len(curves), columns), bool)
    has_curve[:, numbers] = gains > EVIDENT_CURVE + np.log(columns) / 2
    has_curve[np.arange(len(curves)), owners[curves]] = False
    used = has_curve.any(axis=1)

    terms = np.vstack([straight, bent[used]])
    first = np.append(first, first[-1] + 1 + np.arange(used.sum()))
    column = np.append(np.arange(columns), owners[curves[used]])
    return Blocks(terms @ terms.T, first, column, float(model.rows)), has_curve[used]


def _standardised(terms: np.ndarray) -> np.ndarray:
    centred = terms - terms.mean(axis=1, keepdims=True, dtype=float)
    return centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-30)


def _empty_cache(columns: int, blocks: int, rng: np.random.Generator) -> Cache:
    slots = 2 ** int(np.log2(min(CACHED_GAINS // blocks, SLOTS_A_COLUMN * columns)))
    return Cache(
        child_keys=rng.integers(1, 2**62, size=columns),
        block_keys=rng.integers(1, 2**62, size=blocks),
        keys=np.zeros(slots, np.int64),
        fits=np.empty(slots),
        gains=np.empty((slots, blocks), np.float32),
    )
