"""Tables that break the model, and tables that are longer than the sample."""

import re

import numpy as np
import pandas as pd
import pytest
from asking import prepared
from running import ROOT
from tables import draw

from blanketbench.core.locations import STUDIES
from blanketbench.measures.compatibility import compatibility
from blanketbench.posterior.diagnostics import discount, fit_warnings
from blanketbench.posterior.fit import fit_posterior
from blanketbench.report import record
from blanketbench.scenarios.scenario import WITH_ORDER


def fitted(frame, knowledge=None, **keys):
    case, description, _ = prepared(frame, knowledge, **keys)
    posterior = fit_posterior(case, np.random.default_rng(0))
    warnings = {w.kind: w.message for w in [*description.warnings, *fit_warnings(posterior)]}
    sure = np.argwhere(np.triu(posterior.consensus.confidence > 0.9))
    return posterior, warnings, {tuple(case.table.names[end] for end in pair) for pair in sure}


def test_a_clean_table_keeps_the_models_own_figures():
    posterior, warnings, sure = fitted(draw(1000, 1, variables=10)[0])
    found = posterior.consensus
    assert not warnings and len(sure) > 10 and (found.direction == found.model_direction).all()


def test_a_real_table_gets_a_warning_and_no_sure_arrow_whatever_its_names():
    frame = pd.read_csv(STUDIES / "nhefs.csv.gz")
    posterior, warnings, sure = fitted(frame)
    found = posterior.consensus
    assert (
        "misfit" in warnings and sure and found.direction.max() < 0.9 < found.model_direction.max()
    )
    renamed = fitted(frame.set_axis([f"v{n}" for n in range(frame.shape[1])], axis=1))[0]
    np.testing.assert_array_equal(renamed.consensus.direction, found.direction)


def test_children_of_a_misread_parent_are_not_surely_linked():
    parent, *noises = np.random.default_rng(0).normal(size=(7, 2000))
    columns = {"p": parent + 0.5 * noises[0]} | {f"c{n}": parent + noises[n] for n in range(1, 6)}
    assert fitted(pd.DataFrame(columns))[2] == {("p", f"c{n}") for n in range(1, 6)}


def test_one_factor_behind_every_column():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1500, 1)) + rng.normal(size=(1500, 12))).add_prefix("x")
    _, warnings, sure = fitted(frame)
    assert "common_factor" in warnings and len(sure) <= 2


def test_shared_bursts_make_no_links_and_a_long_lag_gets_a_hint():
    rng = np.random.default_rng(0)
    starts = pd.DataFrame(rng.exponential(size=(2000, 4)) * (rng.random((2000, 4)) < 0.01))
    bursts = starts.rolling(8, min_periods=1).sum().round(6).add_prefix("s").assign(t=range(2000))
    assert not [pair for pair in fitted(bursts, time="t")[2] if pair[0][:2] != pair[1][:2]]
    x, noise = rng.normal(size=(2, 400))
    late = pd.DataFrame({"t": range(400), "x": x, "y": 0.8 * np.roll(x, 12) + noise})
    assert "--lags 12" in fitted(late, time="t")[1]["lags"]


def test_the_audit_counts_arrows_against_the_users_order():
    a, b, e = np.random.default_rng(0).normal(size=(3, 1000))
    frame = pd.DataFrame({"a": a, "b": b, "c": a + b + e})
    assert fitted(frame, {"last": ["c"]})[0].doubt.audit == (2, 0)
    assert fitted(frame, {"first": ["c"]})[0].doubt.audit == (0, 2)


def test_a_link_too_weak_for_the_sample_is_found_in_all_rows_and_the_discount_is_said():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 150_000))
    posterior, _, sure = fitted(pd.DataFrame({"a": a, "b": a + b, "c": c - 0.02 * a, "d": d}))
    assert posterior.case.table.rows == 5000 and sure == {("a", "b"), ("a", "c")}
    assert posterior.consensus.sign[0, 2] == -1
    assert posterior.consensus.strength[0, 2] == pytest.approx(0.02, abs=0.008)
    assert re.search("of 150,000 rows", discount(posterior))


def test_a_dense_graph_of_strong_links_is_no_misfit():
    posterior, warnings, _ = fitted(draw(1000, 0, variables=30, degree=8)[0])
    assert posterior.doubt.trust == 1 and not warnings


def test_a_table_too_small_to_show_a_misfit_has_sure_links_but_no_sure_arrow():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    posterior, warnings, sure = fitted(pd.DataFrame({"a": a, "b": b, "c": a + b + noise}))
    found = posterior.consensus
    assert sure == {("a", "c"), ("b", "c")} and not warnings
    assert found.direction.max() < 0.7 and found.model_direction.max() > 0.9


def test_sonars_bands_do_not_surely_cause_each_other():
    frame = pd.read_csv(ROOT / "resources/uci/sonar.tsv", sep="\t").sample(frac=1, random_state=0)
    assert fitted(frame)[0].consensus.direction.max() < 0.9


@pytest.mark.parametrize("edge", [["re78", "re74"], ["re74", "re78"]])
def test_forbidding_one_direction_keeps_the_link(edge):
    posterior = fitted(pd.read_csv(STUDIES / "nsw_cps.csv.gz"), {"forbidden": [edge]})[0]
    later, first = map(posterior.case.table.names.index, edge)
    assert posterior.consensus.model_direction[first, later] > 0.9


def test_self_compatibility_on_paper():
    chain = np.eye(4, k=1, dtype=bool)  # 0 → 1 → 2 → 3, so without 1 it is 0 → 2 → 3
    kept, short = np.array([0, 2, 3]), np.eye(3, k=1, dtype=bool)
    turned = short.copy()
    turned[:2, :2] = short[:2, :2].T
    parts = short, turned, np.triu(np.ones((3, 3), bool), 1), short & False
    assert [compatibility(chain, part, kept) for part in parts] == [1, 1 / 2, 2 / 3, 0]


def test_the_reports_record_is_that_of_the_reference():
    accuracy = pd.read_csv(ROOT / "results/reference/real/accuracy.tsv", sep="\t")
    ours = accuracy.query("learner == 'consensus'")
    measured = ours[ours["table"].isin(WITH_ORDER)]
    assert len(measured) == (measured["trust"] < 0.5).sum() == record.TABLES
    assert measured[["arrows", "forwards"]].sum().tolist() == [record.ARROWS, record.FORWARDS]
    sure = ours[["sure_arrows", "sure_forwards"]].sum().tolist()
    assert sure == [record.SURE_ARROWS, record.SURE_FORWARDS]
