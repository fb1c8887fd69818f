"""The report in a real browser, against the tables beside it."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import blanketbench as bb
from blanketbench.report.labels import short_names
from blanketbench.report.page.drawing import Wire, lay_out
from blanketbench.report.page.explorer import interaction_figure

QUESTION = "How satisfied were you over the last twelve months with the {} that the council runs?"
BUS, PARK = QUESTION.format("buses"), QUESTION.format("parks")
EVIL, OUTCOME, LONE = "</script><img src=x onerror=alert(1)>", '{{ 7*7 }} "&amp;"', "=1+1"
EDGES = [(BUS, EVIL), (PARK, EVIL), (EVIL, OUTCOME)]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    a, b, c, d, e = np.random.default_rng(0).normal(size=(5, 600))
    frame = pd.DataFrame({BUS: a, PARK: b, EVIL: a - b + c, OUTCOME: a - b + c + d, LONE: e})
    frame.iloc[:9, 4] = -999

    def stubborn(frame, seed):
        return [(LONE, BUS), (OUTCOME, EVIL), (BUS, EVIL)]

    folder = tmp_path_factory.mktemp("report")
    asked = {"outcome": OUTCOME, "exposure": BUS, "dag": [EDGES[0], EDGES[2], (LONE, PARK)]}
    known = {"truth": EDGES, "first": [BUS], "learners": ["orders", stubborn]}
    return folder, bb.evaluate(frame, budget="quick", cores=1, out=folder, **asked, **known)


@pytest.fixture
def page(browser, saved):
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((saved[0] / "report.html").as_uri())
    yield page
    assert complaints == [] and page.locator("img").count() == 0
    assert [url for url in requests if not url.startswith("data:")] == [page.url.partition("#")[0]]


def table(saved, name):
    return pd.read_csv(saved[0] / name, sep="\t")


def drawn(page):
    return page.locator("#consensus .edge:not([data-ends=''])")


def test_the_first_screen_is_what_the_terminal_says(page, saved):
    said = [line.removeprefix("- ") for line in str(saved[1]).splitlines() if line]
    assert [line for line in page.inner_text("#verdict").splitlines() if line] == said
    assert said[1].startswith("Warning: -999") and said[0].startswith(f"{BUS} (one unit) raises")


def test_figures_are_those_of_the_tables(page, saved):
    def values(selector):
        return [float(own.get_attribute("data-value")) for own in page.locator(selector).all()]

    effects, scores = table(saved, "effects.tsv"), table(saved, "scores.tsv")
    assert values("#forest td:nth-child(3)") == pytest.approx(
        effects["effect"].tolist(), 1e-5, nan_ok=True
    )
    assert values("#forest td:nth-child(4)") == pytest.approx(effects["is_cause"].tolist(), 1e-5)
    assert sorted(values("#comparison td:nth-child(4)")) == pytest.approx(
        sorted(scores["expected_f1"]), abs=1e-6
    )
    signs = {1: "+", -1: "−"}
    edges = table(saved, "graphs/consensus.tsv").itertuples()
    assert sorted(drawn(page).locator("text").all_text_contents()) == sorted(
        f"{edge.confidence:.0%} ({signs[edge.sign]})" for edge in edges
    )
    assert (
        page.locator("#check li").count()
        == (table(saved, "check.tsv")["finding"] != "supported").sum()
        == 2
    )


def test_search_focus_and_evidence_by_keyboard(page):
    page.fill("#find", "PARKS")
    assert (
        page.inner_text("#evidence h3") == PARK
        and page.locator("#consensus .node.faded").count() == 3
    )
    page.locator("#evidence button").press("Enter")
    assert "Found by orders." in page.inner_text("#evidence")
    shares = np.reshape(
        [int(own[:-1] or 0) for own in page.locator(".plot td").all_inner_texts()], (5, 5)
    )
    assert shares.sum(axis=0) == pytest.approx([100] * 5, abs=3) and shares[0, 0] > shares[0, -1]
    page.locator("#consensus .node").last.press("Enter")
    assert "no edges" in page.inner_text("#evidence")
    page.keyboard.press("Escape")
    assert page.locator(".faded").count() == 0
    drawn(page).first.press("Enter")
    assert "Probability of this edge: 99%" in page.inner_text("#evidence")


def test_other_graphs_their_differences_the_threshold_and_zoom(page):
    page.select_option("#shown", "stubborn")
    assert drawn(page).count() == 3
    assert page.is_disabled("#threshold")
    page.select_option("#against", "consensus")
    assert (
        "1 extra, 1 lacking, 1 reversed, 0 open here, 0 open there and 1 the same"
        in page.inner_text("#status")
    )
    assert page.inner_text("#legend").startswith("Extra: only")
    page.select_option("#against", "your graph")
    assert drawn(page).count() == 4
    widths = []
    for button in ("whole", "larger", "smaller"):
        page.click(f"#{button}")
        widths.append(page.locator("#consensus").bounding_box()["width"])
    assert widths[1] > widths[0] == pytest.approx(widths[2], abs=2)
    assert page.input_value("#shown") == "consensus" and drawn(page).count() == 3


def test_sorting_copying_and_downloads(page, saved):
    orders = []
    for _ in range(2):
        page.locator("#comparison").get_by_role("button", name="Edges").click()
        orders.append(
            list(map(int, page.locator("#comparison td:nth-last-child(2)").all_inner_texts()))
        )
    assert orders[0] == sorted(orders[0]) == orders[1][::-1] != orders[1]
    page.click("#copy")
    assert page.evaluate("getSelection().toString()").startswith("We analysed 600 observations")
    for name in ("graphs/consensus.svg", "effects.tsv"):
        with page.expect_download() as download:
            page.click(f"[download='{name.rpartition('/')[2]}']")
        assert download.value.path().read_bytes() == (saved[0] / name).read_bytes()


def test_a_phone_dark_mode_and_print(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(color_scheme="dark")
    colours = page.evaluate(
        "(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(document.body))"
    )
    ink, paper = (int(re.findall(r"\d+", own)[0]) for own in colours)
    assert ink > 200 > 50 > paper
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 700


def test_shortened_names_stay_distinct():
    names = [BUS, PARK, BUS + " (2019)", "x" * 100 + "1" + "x" * 100, "x" * 100 + "2" + "x" * 100]
    short = short_names(names)
    assert len(set(short)) == len(names) and max(map(len, short)) < 80 and "parks" in short[1]
    assert "x1x" in short[3] and "x2x" in short[4] and not any("column" in own for own in short)


def test_two_columns_that_help_each_other_get_both_impacts():
    edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "a"], "impact": [0.3, 0.1]})
    assert [own.label for own in interaction_figure(edges, ["a", "b"]).strokes] == ["0.30", "0.10"]


@pytest.mark.parametrize("wires", [0, 40, 140, 240])
def test_boxes_never_overlap(wires):
    rng = np.random.default_rng(wires)
    texts = [["w" * length] for length in rng.integers(1, 20, 60)]
    joined = [
        Wire(*rng.choice(60, 2, replace=False).tolist(), "99%", n % 9 > 0) for n in range(wires)
    ]
    for a, b in combinations(lay_out(texts, joined).boxes, 2):
        apart = abs(a.x - b.x) >= (a.width + b.width) / 2
        assert apart or abs(a.y - b.y) >= (a.height + b.height) / 2
