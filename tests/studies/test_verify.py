"""The verdict on a run's tables, against the reference."""

import pandas as pd
import pytest
from running import blanketbench, planned_jobs

from blanketbench.core.tsv import tsv_text
from blanketbench.studies.shared.verify import compare


@pytest.mark.parametrize(
    ("study", "name", "changes", "verdict"),
    [
        ("ranking", "quality.tsv", [0] * 100, "the same"),
        ("ranking", "quality.tsv", [0.002, -0.002] * 5 + [0] * 90, "within noise"),
        ("ranking", "quality.tsv", [0.1] + [0] * 99, "different"),
        ("ranking", "quality.tsv", [0.008] * 100, "different"),
        ("mbr", "auc.tsv", [0.001] + [0] * 99, "different"),
    ],
)
def test_rounding_is_told_from_a_fault(tmp_path, study, name, changes, verdict):
    reference = pd.DataFrame({"instance": range(100), "value": 0.5})
    (tmp_path / study).mkdir()
    (tmp_path / name).write_text(tsv_text(reference))
    (tmp_path / study / name).write_text(
        tsv_text(reference.assign(value=reference["value"] + changes))
    )
    report = compare([tmp_path / study / name], [tmp_path / name])
    assert report.endswith(f"Verdict: {verdict}\n")


def test_a_study_that_only_lent_its_files_is_not_run_to_be_verified(tmp_path):
    for study in ("mbr", "questions"):
        (tmp_path / "results" / study).mkdir(parents=True)
    (tmp_path / "results/questions/provenance.json").write_text("{}")
    jobs = planned_jobs(blanketbench(tmp_path, "run", "verify", "--dry-run").stdout)
    assert "questions/tables" in jobs and not {"mbr/auc", "ranking/tables"} & jobs
