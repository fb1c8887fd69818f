"""Every built-in learner, described once. This module stays quick to import.

The config's schema and catalogue, the budgets, the report and docs/learners.md follow from it.
"""

from typing import Annotated, Literal

from blanketbench.core.option import Option, Watch
from blanketbench.learners.method import ANY_WIDTH, Method, Needs, Preset, View


class LearnerSettings:
    """One of `method`, `function` and `command`, with options. Other keys go to a function."""

    method: Annotated[str, Option("A built-in method")]
    function: Annotated[str, Option("`FILE.py:FUNCTION` or `module:FUNCTION`", pattern=r"^.+:\w+$")]
    command: Annotated[str, Option("A program that reads `{table}` and writes `{edges}`")]
    continuous: Annotated[bool, Option("Give a function or command the unbinned columns")]
    as_is: Annotated[
        bool, Option("Give it each column on its own scale, with missing values", key="as-is")
    ]
    watch: Watch
    conda: Annotated[str, Option("Run a function or command in this environment: a file or folder")]
    # Each method takes those of the rest that it lists below, and has its own defaults.
    generations: Annotated[int, Option("Generations of the genetic search", least=0, most=10**6)]
    population: Annotated[int, Option("Individuals in a generation", least=1, most=10**5)]
    max_parents: Annotated[int, Option("Most parents of a node", least=0, most=1000)]
    score: Annotated[Literal["bic", "bdeu", "aic", "k2"], Option("What a search maximises")]
    alpha: Annotated[float, Option("A test's level", above=0, below=1)]
    ranker: Annotated[str, Option("The ranker that proposes candidates")]
    restarts: Annotated[int, Option("Restarts of a search over orders", least=0, most=10**6)]
    penalty: Annotated[float, Option("What an edge costs, where BIC's is 1", least=0)]
    candidates: Annotated[int, Option("Candidates for each variable", least=1, most=1000)]


GENETIC = ("generations", "population", "max_parents")
SCORED = ("score", "max_parents")
CAUSAL_LEARN = Needs("pip install '.[causal-learn]'", module="causallearn")
EVERY_BUDGET = {"quick": ANY_WIDTH, "standard": ANY_WIDTH, "thorough": ANY_WIDTH}
LONGER_BUDGETS = {"standard": ANY_WIDTH, "thorough": ANY_WIDTH}
CLIMBING_WIDTHS = {"quick": 250, "standard": 400, "thorough": ANY_WIDTH}

FLOPSEARCH = Needs("pip install flopsearch", module="flopsearch")
BNLEARN = Needs(
    "micromamba create -y -p ~/peers -c conda-forge r-bnlearn=5.1 "
    "&& export BLANKETBENCH_PEERS=~/peers",
    program="Rscript",
    library="bnlearn",
)
BY_SCALE = "BDeu on states if all columns are categories, or else BIC on codes, mean-imputed"

_METHODS = [
    Method(
        "orders",
        "orders.learner:search_orders",
        "our own search over orders of the columns, with restarts, for columns of any scale",
        options=("restarts",),
        presets=(Preset("orders", widths=EVERY_BUDGET),),
        view=View.AS_IS,
        honours_knowledge=True,
        is_compiled=True,
    ),
    Method(
        "flop",
        "flop:flop",
        "FLOP, a search over orders under the linear Gaussian BIC",
        options=("penalty", "restarts"),
        # In a wider table its graph would often differ from one run to the next.
        presets=(Preset("flop", widths={"quick": 30, "standard": 30, "thorough": 30}),),
        view=View.AS_IS,
        conversion="categories as codes, missing values as means, and no collinear column",
        needs_numbers=True,
        takes_seed=False,
        needs=FLOPSEARCH,
    ),
    Method(
        "k2ga",
        "k2ga.estimator:InformedK2GA",
        "a genetic search over orders of the columns, under the K2 score",
        options=GENETIC,
        presets=(
            Preset(
                "k2ga-small",
                {"generations": 50, "population": 10, "max_parents": 3},
                widths=LONGER_BUDGETS,
            ),
            Preset(
                "k2ga-large",
                {"generations": 100, "population": 20, "max_parents": 3},
                widths=EVERY_BUDGET,
            ),
        ),
        honours_knowledge=True,
        is_compiled=True,
    ),
    Method(
        "k2",
        "agrum:k2_on_random_order",
        "pyAgrum's K2, on a random order of the columns",
        options=("max_parents",),
        presets=(Preset("k2", widths=LONGER_BUDGETS),),
    ),
    Method(
        "hill-climbing",
        "agrum:hill_climbing",
        "pyAgrum's hill climbing, which changes one edge at a time",
        options=SCORED,
        presets=(
            Preset("hc-bic", {"score": "bic"}, widths=CLIMBING_WIDTHS),
            Preset("hc-bdeu", {"score": "bdeu"}, widths=CLIMBING_WIDTHS),
            Preset("hc-aic", {"score": "aic"}, widths={"standard": 100, "thorough": 250}),
        ),
        honours_knowledge=True,
    ),
    Method(
        "tabu",
        "agrum:tabu_search",
        "pyAgrum's tabu search: hill climbing that may step downhill",
        options=SCORED,
        presets=(Preset("tabu", {"score": "bic"}, widths={"standard": 250, "thorough": 400}),),
        honours_knowledge=True,
    ),
    Method(
        "miic",
        "agrum:miic",
        "pyAgrum's MIIC, which removes edges by mutual information",
        presets=(Preset("miic", widths={"quick": 100, "standard": 150, "thorough": 250}),),
        honours_knowledge=True,
    ),
    Method(
        "pgmpy-hill-climbing",
        "pgmpy_learners:hill_climbing",
        "pgmpy's hill climbing",
        options=SCORED,
        presets=(Preset("pgmpy-hc", widths={"thorough": 30}),),
        honours_knowledge=True,
    ),
    Method(
        "pc",
        "pgmpy_learners:pc",
        "pgmpy's PC, which removes edges by χ² tests",
        options=("alpha",),
        presets=(Preset("pc", widths={"thorough": 20}),),
    ),
    Method("ges", "pgmpy_learners:ges", "pgmpy's greedy search over equivalence classes"),
    Method("chow-liu", "pgmpy_learners:chow_liu", "pgmpy's Chow-Liu tree"),
    Method(
        "boss",
        "causal_learn:boss",
        "causal-learn's BOSS, a search over orders",
        view=View.AS_IS,
        conversion=BY_SCALE,
        needs=CAUSAL_LEARN,
    ),
    Method(
        "grasp",
        "causal_learn:grasp",
        "causal-learn's GRaSP, a search over orders",
        view=View.AS_IS,
        conversion=BY_SCALE,
        needs=CAUSAL_LEARN,
    ),
    Method(
        "direct-lingam",
        "causal_learn:direct_lingam",
        "causal-learn's DirectLiNGAM, for linear models with non-Gaussian noise",
        view=View.NUMBERS,
        needs=CAUSAL_LEARN,
    ),
    Method(
        "fci",
        "causal_learn:fci",
        "causal-learn's FCI, which allows for hidden confounders; only directed edges are arrows",
        options=("alpha",),
        view=View.NUMBERS,
        needs=CAUSAL_LEARN,
    ),
    Method(
        "pcmci",
        "pcmci:pcmci_plus",
        "tigramite's PCMCI+ for time series, with tests of partial correlation",
        options=("alpha",),
        view=View.NUMBERS,
        needs_time=True,
        takes_case=True,
        needs=Needs("pip install tigramite six", module="tigramite"),
    ),
    Method(
        "gies",
        "gies_learner:greedy_interventional_search",
        "GIES, a greedy search over interventional equivalence classes, for linear Gaussian models",
        view=View.NUMBERS,
        takes_case=True,
        needs=Needs("pip install gies", module="gies"),
    ),
    Method(
        "bnlearn-tabu",
        "bnlearn:tabu",
        "bnlearn's tabu search, in R",
        view=View.AS_IS,
        conversion="categories as factors, the rest as numbers, imputed by means or modes",
        needs=BNLEARN,
    ),
    Method(
        "bnlearn-sem",
        "bnlearn:structural_em",
        "bnlearn's structural EM around its tabu search, in R",
        view=View.AS_IS,
        conversion="categories as factors, the rest as numbers, with their missing values",
        needs=BNLEARN,
    ),
    Method(
        "k2ga-candidates",
        "guided:k2ga_with_candidates",
        "K2GA within the candidates that a ranker proposes",
        options=("ranker", "candidates", *GENETIC),
        presets=(Preset("k2ga-candidates", {"ranker": "rf", "candidates": 10}),),
        honours_knowledge=True,
    ),
    Method(
        "guided",
        "guided:guided",
        "a search with a non-linear score, within the candidates that a ranker proposes",
        options=("ranker", "candidates", "max_parents"),
        presets=(
            Preset(
                "guided",
                {"ranker": "tuned", "candidates": 8, "max_parents": 5},
                widths={"standard": 12, "thorough": 100},
            ),
            Preset(
                "guided-quick",
                {"ranker": "additive", "candidates": 5, "max_parents": 3},
                widths={"quick": 60, "standard": 150, "thorough": 300},
            ),
        ),
        view=View.NUMBERS,
        honours_knowledge=True,
        needs_measurements=True,
        is_compiled=True,
    ),
    Method(
        "gaussian-hill-climbing",
        "gaussian:hill_climbing",
        "hill climbing under the linear Gaussian BIC",
        options=("max_parents",),
        presets=(Preset("gaussian-hc", widths=CLIMBING_WIDTHS),),
        view=View.NUMBERS,
        honours_knowledge=True,
        needs_measurements=True,
    ),
    Method(
        "gaussian-pc",
        "gaussian:pc",
        "PC, which removes edges by tests of partial correlation",
        options=("alpha",),
        presets=(Preset("gaussian-pc", widths={"standard": 60, "thorough": 100}),),
        view=View.NUMBERS,
        needs_measurements=True,
    ),
    Method(
        "graphical-lasso",
        "gaussian:graphical_lasso",
        "scikit-learn's graphical lasso, tuned by extended BIC",
        presets=(Preset("glasso", widths={"thorough": 100}),),
        view=View.NUMBERS,
        needs_measurements=True,
    ),
    Method(
        "andrey-boss",
        "andrey_boss:boss",
        "Andrey's BOSS, a search over orders that models categories too",
        options=("penalty",),
        view=View.AS_IS,
        conversion="categories as such, missing values as means, and no collinear column",
        needs=Needs("pip install andrey-core", module="andrey"),
    ),
    Method(
        "genie3",
        "pair_scores:genie3",
        "GENIE3, which scores every pair by the importances of random forests",
        view=View.NUMBERS,
    ),
    Method(
        "partial-correlation",
        "pair_scores:partial_correlation",
        "a score for every pair: its shrunken partial correlation",
        view=View.NUMBERS,
    ),
    Method("empty", "controls:empty", "a control with no edges", is_control=True),
    Method("complete", "controls:complete", "a control with every edge", is_control=True),
    Method("random", "controls:random", "a control with edges at random", is_control=True),
]
METHODS = {method.name: method for method in _METHODS}
PRESETS = {
    preset.name: (method, preset)
    for method in _METHODS
    for preset in method.presets or [Preset(method.name)]
}
