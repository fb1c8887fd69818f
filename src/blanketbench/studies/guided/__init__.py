"""Learning continuous graphs from relevance rankings."""

from typing import Any

from blanketbench.core.errors import require_known
from blanketbench.core.locations import bundled_networks
from blanketbench.studies.ranking import families_and_sizes
from blanketbench.studies.spec import Section, StudySpec


def _check(config: dict[str, Any]) -> None:
    for name in config["guided"]["gaussian_networks"]:
        require_known("guided.gaussian_networks", name, list(bundled_networks(".json")))


SPEC = StudySpec(
    uses=("impact", "learners", "rankers", "timeout"),
    kept=(
        *("accuracy.tsv", "differences.tsv", "candidates.tsv", "ranker_choice.tsv", "wide.tsv"),
        "figures/accuracy.png",
    ),
    check=_check,
    sources=lambda study: (
        families_and_sizes(study)
        | dict.fromkeys(study["gaussian_networks"], study["network_samples"])
    ),
    scores_consensus=True,
    section=Section(
        title="Graphs from relevance rankings",
        about="The guided learner searches among the candidate parents that a ranker finds.",
        figures={"figures/accuracy.png": "Accuracy on each family of systems."},
        tables={"differences.tsv": "Paired differences in skeleton F1"},
    ),
)
