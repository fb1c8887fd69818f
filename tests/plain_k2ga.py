"""K2GA in plain Python, with exact fractions and no cache, for the kernel to agree with."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import factorial, log, prod

WORD = 2**64


def k2_probability(codes, child, parents):
    states = int(max(codes[child])) + 1
    rows = list(zip(*(codes[column] for column in [*parents, child]), strict=True))
    groups = Counter(row[:-1] for row in rows).values()
    return Fraction(
        prod(map(factorial, Counter(rows).values())) * factorial(states - 1) ** len(groups),
        prod(factorial(size + states - 1) for size in groups),
    )


def ln(fraction):
    return log(fraction.numerator) - log(fraction.denominator)


class SplitMix:
    def __init__(self, seed):
        self.state = seed

    def word(self):
        mixed = self.state = (self.state + 0x9E3779B97F4A7C15) % WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % WORD
        return mixed ^ mixed >> 31

    def key(self):
        return (self.word() + 2**15) % 2**16 - 2**15

    def pair(self, limit):
        high, low = divmod(self.word(), 2**32)
        return low * limit >> 32, high * limit >> 32


def plain_k2ga(codes, generations, population, max_parents, seed):
    """The best graph's edges, and its score."""
    codes, rng, nodes = [list(map(int, column)) for column in codes], SplitMix(seed), len(codes)
    score = cache(lambda child, parents: k2_probability(codes, child, sorted(parents)))

    def decode(keys, closed):
        fitness, edges = 1, set()
        for child in range(nodes):
            parents = frozenset()
            open_pairs = [p for p in range(nodes) if frozenset((p, child)) not in closed]
            allowed = [p for p in open_pairs if keys[p] < keys[child]]
            while len(parents) < max_parents:
                options = [parents, *(parents | {p} for p in allowed if p not in parents)]
                best = max(options, key=lambda family: score(child, family))
                if best == parents:
                    break
                parents = best
            fitness *= score(child, parents)
            edges |= {(parent, child) for parent in parents}
        return {"keys": keys, "closed": closed, "fitness": fitness, "edges": edges}

    def fittest(individuals):
        return max(individuals, key=lambda individual: individual["fitness"])

    def random_individual():
        keys, closed = [rng.key() for _ in range(nodes)], set()
        for _ in range(nodes**2 // 32):
            closed ^= {frozenset(rng.pair(nodes))}
        return decode(keys, closed)

    def random_half():
        bits = sum(rng.word() << start for start in range(0, nodes, 64))
        return {node for node in range(nodes) if bits >> node & 1}

    def offspring(herd):
        mother, father = (fittest(herd[i] for i in rng.pair(population)) for _ in range(2))
        half = random_half()
        keys = [(father if node in half else mother)["keys"][node] for node in range(nodes)]
        closed = {pair for pair in father["closed"] if pair <= half}
        closed |= {pair for pair in mother["closed"] if not pair <= half}
        mutated = rng.pair(nodes)[0]
        keys[mutated] = rng.key()
        return decode(keys, closed ^ {frozenset(rng.pair(nodes))})

    herd = [random_individual() for _ in range(population)]
    for _ in range(generations):
        random_half()  # the kernel copies the elite by crossing it with itself
        herd = [fittest(herd), *(offspring(herd) for _ in range(population - 1))]
    return fittest(herd)["edges"], ln(fittest(herd)["fitness"])
