"""Learning continuous graphs from relevance rankings."""

from blanketbench.studies.ranking import families_and_sizes
from blanketbench.studies.spec import Section, StudySpec

SPEC = StudySpec(
    uses=("impact", "learners", "rankers", "timeout"),
    kept=(
        *("accuracy.tsv", "differences.tsv", "candidates.tsv", "ranker_choice.tsv", "wide.tsv"),
        "figures/accuracy.png",
    ),
    sources=lambda study: (
        families_and_sizes(study)
        | dict.fromkeys(study["gaussian_networks"], study["network_samples"])
    ),
    scores_consensus=True,
    compared=("learners",),
    units=("system", "variables", "noise", "instance"),
    measures=("skeleton_f1", "arrow_f1", "shd", "seconds"),
    section=Section(
        title="Graphs from relevance rankings",
        about="The guided learner searches among the candidate parents that a ranker finds.",
        figures={"figures/accuracy.png": "Accuracy on each family of systems."},
        tables={"differences.tsv": "Paired differences in skeleton F1"},
    ),
)
