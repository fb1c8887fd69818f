"""The settings of a scenario, and of a network. This module stays quick to import."""

from typing import Annotated, Literal, NamedTuple

from blanketbench.core.option import Option, count

BUNDLED = ("nhefs", "nsw_cps", "gbsg2")  # the other real tables are downloaded
WITH_ORDER = ("rhc", *BUNDLED, "abalone", "auto_mpg", "algerian")
WITH_GRAPH = (
    "sachs",
    *(f"syntren{n + 1}" for n in range(10)),
    "dream4_1",
    "dream4_2",
    "petshop_low",
)


class Scenario(NamedTuple):
    """A source of tables with a known graph: one of `graph`, `network`, `bif`, `real` and `table`.
    The keys from `visits` on go with any source, and those before it with a random graph."""

    graph: Annotated[
        Literal["erdos-renyi", "scale-free"] | None, Option("A kind of random graph")
    ] = None
    network: Annotated[str | None, Option("One of pgmpy's networks")] = None
    bif: Annotated[str | None, Option("The path of a BIF file")] = None
    real: Annotated[str | None, Option("One of the real tables whose graph is known")] = None
    table: Annotated[str | None, Option("The path of a table, which is sampled down")] = None
    truth: Annotated[str | None, Option("The path of that table's true graph")] = None
    variables: Annotated[int, Option("Nodes", least=2, most=1000)] = 20
    degree: Annotated[float, Option("Mean edges at a node", least=0, most=1000)] = 3
    mechanism: Annotated[
        Literal["linear", "gp", "piecewise", "discrete", "ratings", "mixed"],
        Option("How a child follows its parents; `mixed` has numbers, counts and categories"),
    ] = "linear"
    noise: Annotated[
        Literal["gaussian", "uniform", "laplace", "exponential", "gumbel"],
        Option("The noise of real columns and ratings"),
    ] = "gaussian"
    categories: Annotated[
        int, Option("Columns that are categories, whatever the mechanism", least=0, most=1000)
    ] = 0
    lags: Annotated[
        int, Option("Makes a time series, whose edges have up to this lag", least=0, most=20)
    ] = 0
    hidden: Annotated[
        int, Option("Causes of two columns each, which the table lacks", least=0, most=1000)
    ] = 0
    factors: Annotated[
        int, Option("Hidden causes of about half the columns each", least=0, most=100)
    ] = 0
    weak: Annotated[
        float, Option("The typical weight of the edges that the graph lacks", least=0, most=1)
    ] = 0
    uneven: Annotated[
        float, Option("How much the size of the noise follows the parents", least=0, most=2)
    ] = 0
    intervened: Annotated[
        int, Option("Columns that are set, each in its own flagged rows", least=0, most=1000)
    ] = 0
    context: Annotated[
        int, Option("Sites that each shift a third of the columns", least=0, most=50)
    ] = 0
    visits: Annotated[
        int, Option("Rows in a group with its own level of each real column", least=1, most=10**6)
    ] = 1
    skew: Annotated[
        float, Option("Makes real columns log-normal, with this deviation", least=0, most=5)
    ] = 0
    reliability: Annotated[
        float, Option("The share of a column's variance that is no error", above=0, most=1)
    ] = 1
    floor: Annotated[
        float, Option("The share of a third of the columns at their least", least=0, most=0.9)
    ] = 0
    selection: Annotated[
        float, Option("How much a row's chance of being sampled follows its values", least=0)
    ] = 0
    gaps: Annotated[float, Option("The share of cells that are blank", least=0, most=0.9)] = 0
    gap_cause: Annotated[Literal["random", "column"], Option("What gaps depend on")] = "random"
    bins: Annotated[int, Option("Bins for the learners of categories", least=2, most=50)] = 3


class NetworkSettings:
    """A discrete network: either `bif`, or the other three keys for a random one."""

    bif: Annotated[str | None, Option("The path of a BIF file")] = None
    variables: Annotated[int | None, count("Nodes", 3, 1000, swept=True)] = None
    density: Annotated[float | None, count("Mean parents of a node", 0, 1000, swept=True)] = None
    strength: Annotated[
        float | None, count("A parent's typical effect on log odds", 0, swept=True)
    ] = None
