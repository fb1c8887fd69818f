"""Every key of the config, with its type, help, limits and default: the papers' scale.

The upper limits lie far past any real use. They only refuse at once what would never finish.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from blanketbench.compare.budget import Budgeted, Effort
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.option import Option, count, names
from blanketbench.effects.question import Question
from blanketbench.learners.built_in import LearnerSettings
from blanketbench.rankers.ranker import Impact, RankerSettings
from blanketbench.reading.options import MOST_ROWS, Keys, Reading
from blanketbench.scenarios.scenario import NetworkSettings, Scenario

Family = Literal["linear", "gp", "piecewise"]
Learners = Annotated[list[str], names("The learners to run")]
Datasets = Annotated[list[str], names("The tables to plant probes in")]
Queries = Annotated[int, count("Probes for each of the 11 values of α", swept=True)]
Sizes = Annotated[list[int], count("Rows of a sample", 20, MOST_ROWS)]
Repeats = Annotated[int, count("Samples of each size")]
Folds = Annotated[int, count("Folds for the held-out measures", 2, 1000, swept=True)]
Probes = Annotated[int, count("Probes for each learner", 2, swept=True)]
Twins = Annotated[
    int, count("Tables drawn from plausible graphs, for `twin_f1`", 0, 1000, swept=True)
]
Families = Annotated[list[Family], Option("Families of mechanisms")]
Variables = Annotated[list[int], count("Variables of a system", 4, 1000)]
Noise = Annotated[list[float], Option("Noise ratios", least=0, below=1)]
Instances = Annotated[
    int | Mapping[str, int], count("Systems in a cell, or for each size; an unlisted size gets 1")
]
SystemRows = Annotated[int, count("Rows of each system", 20, 5000, swept=True)]


class Dataset:
    """Your own `table`, or one of the `uci` repository."""

    table: Annotated[str | None, Option("The path of a table, read as `evaluate` reads it")] = None
    reading: Annotated[Reading, Option("The keys of `evaluate.reading`, for it")] = Reading()
    uci: Annotated[int | None, count("The repository's id", most=10**6)] = None
    bins: Annotated[int, count("Bins for each real column", 2, 1000, swept=True)] = 3
    sha256: Annotated[str | None, Option("A download's checksum", pattern="^[0-9a-f]{64}$")] = None


class MBR:
    """Holness's Markov blanket retrieval."""

    datasets: Datasets = ["zoo", "lymphography", "sonar"]
    learners: Learners = ["k2ga-small", "k2ga-large"]
    parents: Annotated[list[int], count("The values of k, a probe's parents", most=20)] = [1, 2, 3]
    queries: Queries = 100
    folds: Annotated[
        int, count("Training folds; with 1, every row is used", most=1000, swept=True)
    ] = 5
    seeds: Annotated[int, count("Runs for each probe and fold", swept=True)] = 10
    batch: Annotated[int, count("Probes in one job; it never changes a result", most=10**6)] = 220


class Questions:
    """The questions that Holness left open."""

    datasets: Datasets = MBR.datasets
    learners: Learners = ["k2ga-large", "k2", "hc-bic", "hc-bdeu", "hc-aic", "miic", "orders"]
    queries: Queries = 40


class Readings:
    """Holness's Table 2 under other readings of the paper. Each differs from ours in one key."""

    datasets: Datasets = MBR.datasets
    parents: Annotated[list[int], count("The values of k", most=20)] = MBR.parents
    queries: Annotated[int, count("Probes for each α, which get one graph each")] = 100
    bins: Annotated[list[int], count("Bins for each real column", 2, 1000)] = [3, 2, 5]
    max_parents: Annotated[list[int], count("Most parents of a node", 1, 20)] = [3, 2, 5]
    effort: Annotated[list[float], count("The share of generations that run", 0, 10)] = [1, 0.1, 0]
    domain: Annotated[
        list[Literal["disjoint", "merged"]],
        Option("Whether a probe keeps its parents' states apart"),
    ] = ["disjoint", "merged"]
    probes: Annotated[
        list[Literal["shared", "fresh"]], Option("Whether both searches meet the same probes")
    ] = ["shared", "fresh"]


class Ranking:
    """The relevance rankings of Kronberger et al."""

    systems: Families = ["linear", "gp"]
    variables: Variables = [10, 20, 50, 100]
    noise: Noise = [0, 0.01, 0.05, 0.1, 0.2]
    instances: Instances = {"10": 6, "20": 3, "50": 2, "100": 1}
    rows: SystemRows = 250
    rankers: Annotated[list[str], names("The rankers to run")] = [
        *("lr", "sr", "rf", "gpr", "gpr-unit", "tuned")
    ]
    discount: Annotated[Literal["jarvelin", "sklearn"], Option("NDCG's discount", swept=True)] = (
        "jarvelin"
    )


class Validation:
    """Which measure picks the right learner."""

    networks: Annotated[list[str], names("From the catalogue, or pgmpy's")] = [
        *("asia", "sachs", "child", "insurance", "alarm", "hepar2"),
        *("sparse-strong", "dense-medium", "medium-weak"),
    ]
    rows: Sizes = [200, 1000, 5000]
    repeats: Repeats = 3
    learners: Learners = [
        *("orders", "k2ga-small", "k2ga-large", "k2", "hc-bic", "hc-bdeu", "hc-aic", "tabu"),
        *("miic", "empty", "random"),
    ]
    folds: Folds = 5
    probes: Probes = 12
    twins: Twins = 4


class Real:
    """Learners and measures on real tables."""

    tables: Annotated[list[str], names("Those whose order or graph is known")] = [
        *("rhc", "nhefs", "nsw_cps", "gbsg2", "abalone", "auto_mpg", "algerian"),
        *("sachs", "syntren1", "syntren2", "syntren3", "syntren4", "syntren5"),
        *("dream4_1", "dream4_2", "petshop_low"),
    ]
    rows: Annotated[
        int, count("The learners get a sample of so many", 20, MOST_ROWS, swept=True)
    ] = 5000
    learners: Learners = [
        *("orders", "flop", "bnlearn-tabu", "gaussian-pc", "direct-lingam", "hc-bic"),
        *("k2ga-small", "guided-quick", "empty"),
    ]
    peers: Annotated[
        Sequence[str], names("Further learners, run once on each table whose graph is known")
    ] = ["genie3", "partial-correlation", "andrey-boss"]
    folds: Folds = 3
    probes: Probes = 8
    twins: Twins = 2
    subsets: Annotated[int, count("Subsets of the columns, for self-compatibility")] = 3


class Guided:
    """Continuous graphs from relevance rankings."""

    systems: Families = ["linear", "gp", "piecewise"]
    variables: Variables = [20, 50, 100]
    noise: Noise = [0.05, 0.2]
    instances: Instances = {"20": 3, "50": 2, "100": 1}
    rows: SystemRows = 250
    learners: Annotated[list[str], names("The others are compared with the first")] = [
        *("guided", "gaussian-pc", "gaussian-hc", "glasso", "k2ga-large", "orders", "consensus")
    ]
    bins: Annotated[int, count("Bins for the learners of categories", 2, 1000, swept=True)] = 3
    gaussian_networks: Annotated[Sequence[str], names("pgmpy's Gaussian networks")] = ["ecoli70"]
    network_samples: Annotated[int, count("Samples of each")] = 5
    rankers: Annotated[list[str], names("Those that probes choose among")] = [
        *("lr", "rf", "gpr", "tuned")
    ]
    ranker_probes: Annotated[int, count("Probes for each ranker", 2)] = 12
    wide: Annotated[int, count("Variables, for K2GA with and without candidates", 12, 1000)] = 200


class Benchmark:
    """Any learners on any scenarios."""

    scenarios: Annotated[list[str], names("From the catalogue, or pgmpy's networks")] = [
        *("mixed", "mixed-gaps", "selective-gaps", "one-category", "ratings", "skewed", "dense"),
        *("skewed-noise", "curved", "ecoli70", "child"),
    ]
    rows: Sizes = [250, 1000]
    repeats: Repeats = 5
    learners: Learners = [
        *("flop", "bnlearn-tabu", "bnlearn-sem", "boss", "direct-lingam", "hc-bic", "orders"),
        "consensus",
    ]
    baseline: Annotated[str | None, Option("The others are compared with it, or the first")] = None


class Evaluate:
    """Your own table. `blanketbench evaluate` writes this section from its flags."""

    includes = (Effort, Keys, Question, Budgeted)
    table: Annotated[str | None, Option("A path or a UCI id")] = None
    reading: Annotated[Reading, Option("How it is read")] = Reading()
    knowledge: Annotated[Knowledge, Option("What is known of its graph")] = Knowledge()


class Config:
    """Keys for every study."""

    seed: Annotated[int, Option("Each task's seed derives from this and its own keys", least=0)] = 0
    resamples: Annotated[int, count("Resamples for each bootstrap interval", most=10**6)] = 1000
    download: Annotated[bool, Option("Fetch the paper's tables from UCI, and check them")] = False
    impact: Annotated[
        Impact, Option("What replaces an input to measure its impact", swept=True)
    ] = "median"
    timeout: Annotated[
        float, Option("Seconds for one run of a learner in a comparison", above=0, most=10**6)
    ] = 600


CATALOGUES = {
    "datasets": Dataset,
    "learners": LearnerSettings,
    "rankers": RankerSettings,
    "networks": NetworkSettings,
    "scenarios": Scenario,
}
SWEPT = (LearnerSettings, Scenario)  # in their entries, a list of values runs each
NEVER_SWEPT = (
    "bif",
    "table",
    "truth",
    "function",
    "command",
    "continuous",
    "as-is",
    "watch",
    "conda",
)
SECTIONS = {
    section.__name__.lower(): section
    for section in (
        MBR,
        Questions,
        Readings,
        Ranking,
        Validation,
        Real,
        Guided,
        Benchmark,
        Evaluate,
    )
}
