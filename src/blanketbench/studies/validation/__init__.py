"""Which measure picks the right learner, on networks whose graph is known."""

from typing import Any

from blanketbench.core.errors import InputError, require_file
from blanketbench.studies.spec import Section, StudySpec


def _check(config: dict[str, Any]) -> None:
    for name in config["networks"].keys() & config["validation"]["networks"]:
        given = {key for key, value in config["networks"][name].items() if value is not None}
        if given not in ({"bif"}, {"variables", "density", "strength"}):
            raise InputError(f"config: networks.{name}: give bif alone, or the other three keys")
        require_file(f"networks.{name}.bif", config["networks"][name]["bif"])


SPEC = StudySpec(
    uses=("learners", "networks", "timeout"),
    kept=(
        *("regret.tsv", "summary.tsv", "learners.tsv", "calibration.tsv", "arrow_calibration.tsv"),
        *("figures/regret.png", "figures/reliability.png"),
    ),
    check=_check,
    sources=lambda study: dict.fromkeys(study["networks"], study["repeats"]),
    compared=("networks", "learners"),
    axes=("rows",),
    units=("network", "repeat"),
    measures=("blanket_f1", "skeleton_f1", "arrow_f1", "shd", "mbr_auc"),
    section=Section(
        title="Which measure picks the right learner",
        about="On known networks, a rule's regret is the blanket F1 of the best learner "
        "in hindsight, less that of the rule's choice.",
        figures={
            "figures/regret.png": "The regret of each rule.",
            "figures/reliability.png": "The share of true edges against our confidence.",
        },
        tables={"summary.tsv": "Rules", "learners.tsv": "Learners"},
    ),
)
