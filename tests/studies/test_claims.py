"""The verdicts on the papers' claims follow the numbers, and the time left follows the costs."""

import shutil

import pandas as pd
import pytest
from running import ROOT

from blanketbench.core.tsv import read_tsv, tsv_text
from blanketbench.pipeline.config import resolve_config
from blanketbench.pipeline.time_left import share_left
from blanketbench.studies.mbr import claims as mbr_claims
from blanketbench.studies.mbr.tables import KEYS, READINGS
from blanketbench.studies.ranking import claims as ranking_claims
from blanketbench.studies.shared.changes import shortfalls

HOLDS, PARTLY, FAILS, UNTESTED = "Holds", "Partly", "Does not hold", "Untested"


@pytest.fixture
def results(tmp_path):
    shutil.copytree(ROOT / "results/reference", tmp_path, dirs_exist_ok=True)
    for dataset, learner, parents in read_tsv(tmp_path / "mbr/auc.tsv")[KEYS].to_numpy():
        path = tmp_path / f"mbr/roc/{dataset}/{learner}/k{parents}/curve.tsv"
        path.parent.mkdir(parents=True)
        (path).write_text(
            tsv_text(pd.DataFrame({"reading": "auc", "true_positive_rate": [0, 0.7, 1]}))
        )
    return tmp_path


def edit(path, change):
    (path).write_text(tsv_text(change(read_tsv(path))))


def verdicts(claims, folder):
    return [finding.verdict for finding in claims.findings(folder).values()]


def around(centre, margin):
    ends = {"": 0, "_low": -margin, "_high": margin}
    return {name + end: centre + step for name in READINGS for end, step in ends.items()}


def test_the_reference_has_the_verdicts_of_the_manual(results):
    manual = (ROOT / "docs/reproduction.md").read_text()
    found = mbr_claims.findings(results / "mbr") | ranking_claims.findings(results / "ranking")
    assert [c for c, own in found.items() if f"| {c} | {own.verdict} |" not in manual] == []


@pytest.mark.parametrize(
    ("share", "margin", "verdict"), [(1, 0.001, HOLDS), (-1, 0.001, FAILS), (0, 0.2, UNTESTED)]
)
def test_a_difference_is_judged_by_its_interval(results, share, margin, verdict):
    edit(results / "mbr/differences.tsv", lambda t: t.assign(**around(share * t.published, margin)))
    assert verdicts(mbr_claims, results / "mbr")[1:5] == [verdict] * 4


def test_the_order_of_the_two_searches_changes_nothing(results):
    before = mbr_claims.findings(results / "mbr")

    def swapped(table):
        ends = [("", ""), ("_low", "_high"), ("_high", "_low")]
        turned = {name + a: -table[name + b] for name in READINGS for a, b in ends}
        names = {"learner": table.baseline, "baseline": table.learner}
        return table.assign(published=-table.published, **turned, **names)

    edit(results / "mbr/differences.tsv", swapped)
    assert mbr_claims.findings(results / "mbr") == before


def test_a_claim_without_its_cells_is_untested(results):
    edit(results / "mbr/differences.tsv", lambda table: table.query("parents != 3"))
    assert verdicts(mbr_claims, results / "mbr")[1:5] == [UNTESTED, UNTESTED, PARTLY, UNTESTED]
    edit(results / "ranking/quality.tsv", lambda table: table.query("ranker != 'rf'"))
    assert set(verdicts(ranking_claims, results / "ranking")) == {UNTESTED}


def test_the_papers_own_table_bears_out_who_is_best(results):
    edit(results / "ranking/quality.tsv", lambda table: table.assign(mean=table.published))
    assert verdicts(ranking_claims, results / "ranking")[1:4] == [HOLDS] * 3


def test_only_a_smaller_config_is_called_smaller():
    full = resolve_config({})
    larger = {"seed": 3, "mbr": {"queries": 200, "batch": 5}, "ranking": {"instances": 6}}
    assert list(shortfalls(resolve_config(larger), full)) == []
    smaller = resolve_config({"mbr": {"parents": [2], "seeds": 3}})
    assert list(shortfalls(smaller, full)) == ["mbr.parents lacks 1, 3", "mbr.seeds is 3, not 10"]


def test_a_waiting_job_costs_what_its_rules_finished_ones_did():
    seconds = {"slow": [8, 10], "quick": [3]}
    planned = {"slow": 3, "quick": 3, "not begun": 1}
    assert share_left(planned, seconds) == pytest.approx((9 + 2 * 3 + 7) / 21)
