"""Reports of generated studies: their look, their figures, and the explorer's use."""

import re
import shutil
from importlib.resources import files
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from browsing import LOOKS, NODES_IN_FRAME, SERIOUS_FINDINGS
from tables import draw

import blanketbench as bb
from blanketbench.core.graph import reachable

AXE = (files("axe_playwright_python") / "axe.min.js").read_text()
WIDTHS, SCHEMES = (390, 1280), ("light", "dark")
QUICK = {"budget": "quick", "cores": 1}
DRAWN = {(True, True): "—", (True, False): "→", (False, True): "←", (False, False): ""}
STUDIES = {
    "wide": {"variables": 60},
    "mixed": {"variables": 9, "mechanism": "mixed"},
    "misfit": {"variables": 8, "weak": 0.15, "uneven": 0.4},
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = {}
    for seed, (name, scenario) in enumerate(STUDIES.items()):
        (frame, case), made[name] = draw(400, seed, **scenario), tmp_path_factory.mktemp(name)
        ordered = [column for column in frame if frame[column].dtype.kind == "f"]
        asked = {"outcome": ordered[0]} | ({} if name == "wide" else {"exposure": ordered[1]})
        if name == "wide":  # one with few causes, since each takes a second
            causes = reachable(case.truth.matrix).sum(axis=0)
            asked = {"outcome": frame.columns[(causes + 99 * (causes < 2)).argmin()]}
        known = {"truth": case.truth.named_pairs(), "learners": ["orders", "hc-bic"]}
        bb.evaluate(frame, out=made[name], **QUICK, **asked, **known)
    return made


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def opened(folder, width=1280, scheme="light"):
        size = {"width": width, "height": 800}
        contexts.append(browser.new_context(viewport=size, color_scheme=scheme, offline=True))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "report.html").as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def read(folder, name):
    return pd.read_csv(folder / name, sep="\t")


def rows_of(page, table):
    cells = "rows => rows.map(row => [...row.cells].map(c => c.dataset.value ?? c.textContent))"
    return page.locator(f"#{table} tbody tr").evaluate_all(cells)


@pytest.mark.parametrize(("width", "scheme"), list(product(WIDTHS, SCHEMES)))
def test_the_look(visit, folders, width, scheme):
    for name in ("wide", "mixed"):
        page = visit(folders[name], width, scheme)
        assert {kind: page.evaluate(check) for kind, check in LOOKS.items()} == {
            k: [] for k in LOOKS
        }
        assert any(page.evaluate(NODES_IN_FRAME))
    page.evaluate(AXE)
    assert page.evaluate(SERIOUS_FINDINGS) == []


@pytest.mark.skipif(not shutil.which("geckodriver"), reason="needs Firefox and geckodriver")
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_look_in_firefox(folders, scheme):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.set_preference(
        "layout.css.prefers-color-scheme.content-override", int(scheme == "light")
    )
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as firefox:
        for name, width in product(("mixed", "wide"), WIDTHS):
            holder = folders[name] / "frame.html"  # its window cannot be made as narrow
            holder.write_text(f'<iframe src="report.html" width="{width}" height="800"></iframe>')
            firefox.get(holder.as_uri())
            firefox.switch_to.frame(0)
            firefox.execute_script(AXE)
            for check in [*LOOKS.values(), *([SERIOUS_FINDINGS] if name == "mixed" else [])]:
                assert firefox.execute_script(f"return ({check})()") == []
            assert any(firefox.execute_script(f"return ({NODES_IN_FRAME})()"))


@pytest.mark.parametrize("name", STUDIES)
def test_links_are_those_of_the_files(visit, folders, name):
    folder, page = folders[name], visit(folders[name])
    pairs = read(folder, "pairs.tsv").set_index(["source", "target"]).fillna({"state": ""})
    graphs = {
        graph: set(
            read(folder, f"graphs/{graph}.tsv")[["source", "target"]].itertuples(False, None)
        )
        for graph in ("consensus", "orders", "hc-bic")
    }
    seen = set()
    for link, confidence, forward, backward, _, drawn, state, found_by in rows_of(page, "edges"):
        a, b = link.strip().split(" and ")
        marks = {graph: DRAWN[(a, b) in own, (b, a) in own] for graph, own in graphs.items()}
        mark = marks.pop("consensus") or "no"
        assert drawn == ({"→": "⇾", "←": "⇽"}[mark] if state == "guess" else mark)
        finders = {f"{graph} {mark}" for graph, mark in marks.items() if mark}
        assert set(found_by.split(", ")) == (finders or {"no learner"})
        if (a, b) in pairs.index:
            expected = pairs.loc[(a, b), "confidence"], *pairs.loc[[(a, b), (b, a)], "direction"]
            assert [*map(float, (confidence, forward, backward))] == pytest.approx(
                expected, abs=2e-6
            )
            assert pairs.loc[(a, b), "state"] == state
        seen |= {(a, b), (b, a)}
    assert seen >= set.union(*graphs.values())
    links = len({frozenset(edge) for edge in graphs["consensus"]})
    assert page.inner_text("#status").startswith(f"Showing consensus: {links} edge")


@pytest.mark.parametrize("name", STUDIES)
def test_figures_and_counts_are_those_of_the_files(visit, folders, name):
    folder, page = folders[name], visit(folders[name])
    places = {"forest": ("effects", {2: "effect", 3: "is_cause", 4: "unadjusted"})}
    places |= {} if name == "wide" else {"cases": ("cases", {2: "effect"})}
    for table, (file, columns) in places.items():
        for place, column in columns.items():
            shown = [float(row[place]) for row in rows_of(page, table)]
            assert shown == pytest.approx(
                read(folder, f"{file}.tsv")[column].tolist(), 1e-5, nan_ok=True
            )
    scores = read(folder, "scores.tsv").set_index("learner")
    for graph, *figures in rows_of(page, "truth"):
        if graph in scores.index:
            expected = scores.loc[graph, ["skeleton_f1", "shd"]].tolist()
            assert [float(figures[0]), float(figures[-1])] == pytest.approx(expected, abs=1e-6)
        if graph in ("consensus", "orders", "hc-bic"):
            page.select_option("#shown", graph)
            page.select_option("#against", "the truth")
            assert f"SHD is {float(figures[-1]):.0f}," in page.inner_text("#status")


LOOK_OF_LINKS = """() => [...edges].filter(([, edge]) => edge.dataset.ends).map(([link, edge]) => {
  const { markerStart, markerEnd } = getComputedStyle(edge.querySelector('.line'));
  show({ link });
  const ends = [facts.links[link].origin, facts.links[link].target].map((n) => facts.names[n]);
  const label = edge.querySelector('text').textContent;
  return [...ends, markerStart + markerEnd, label, panel.innerText];
})"""


@pytest.mark.parametrize("name", STUDIES)
def test_each_link_has_one_state_in_every_view(visit, folders, name):
    folder, page = folders[name], visit(folders[name])
    edges = read(folder, "graphs/consensus.tsv").set_index(["source", "target"])
    share = edges["direction"] / edges["confidence"]
    is_open = edges.index.isin(edges.index.swaplevel())
    assert (
        edges["state"] == np.select([is_open, share >= 0.9], ["open", "settled"], "guess")
    ).all()
    looks = {"settled": ("-arrow", "→"), "guess": ("-guess", "⇾"), "open": ("nonenone", "—")}
    drawn = page.evaluate(LOOK_OF_LINKS)
    for a, b, markers, _, panel in drawn:
        marker, sign = looks[state := edges.loc[(a, b), "state"]]
        assert marker in markers and f"{a} {sign} {b}" in panel
        assert re.search(f"The direction is (a )?{state}", panel)
    counts = edges["state"].value_counts().reindex([*looks], fill_value=0)
    counts["open"] //= 2
    assert len(drawn) == counts.sum()
    heads = re.findall(
        r'<polygon fill="(\w+)" stroke="black"', (folder / "graphs/consensus.svg").read_text()
    )
    assert [heads.count("black"), heads.count("none")] == [counts["settled"], counts["guess"]]
    dot = (folder / "graphs/consensus.dot").read_text()
    assert [dot.count("arrowhead=empty"), dot.count("dir=none")] == [
        counts["guess"],
        counts["open"],
    ]
    for variable, parents, *_ in rows_of(page, "blanket-table"):
        settled = edges[edges["state"] == "settled"].index
        assert set(parents.split()) == {a for a, b in settled if b == variable}
    said = str(bb.load(folder).ask(hidden=False))
    assert "Directions: {} settled (→), {} only guessed (⇾), {} open (—).".format(*counts) in said


def test_reversed_means_reversed_and_a_learners_panel_is_its_own(visit, folders):
    page, truth = (
        visit(folders["mixed"]),
        set(draw(400, 1, **STUDIES["mixed"])[1].truth.named_pairs()),
    )
    seen = set()
    for graph in ("consensus", "orders", "hc-bic"):
        own = set(
            read(folders["mixed"], f"graphs/{graph}.tsv")[["source", "target"]].itertuples(
                False, None
            )
        )
        page.select_option("#shown", graph)
        page.select_option("#against", "the truth")
        for a, b, markers, label, panel in page.evaluate(LOOK_OF_LINKS):
            ours, theirs = (DRAWN[(a, b) in edges, (b, a) in edges] for edges in (own, truth))
            words = {
                (ours, ours): "",
                ("—", theirs): "open here",
                ("", theirs): "lacking",
                (ours, ""): "extra",
            }
            assert label == words.get((ours, theirs), "reversed")
            assert ("-other" in markers) == (label in ("reversed", "open here"))
            assert f"In the truth: {f'{a} {theirs} {b}' if theirs else 'no edge'}." in panel
            seen.add(label)
    assert seen >= {"", "open here", "lacking"}
    page.select_option("#against", "")
    *_, label, panel = page.evaluate(LOOK_OF_LINKS)[0]
    assert not label and panel.index("In hc-bic") < panel.index("What the consensus") < panel.index(
        "%"
    )


def test_on_a_phone_names_evidence_tables_and_flags_can_be_read(visit, folders):
    page = visit(folders["wide"], 390)
    for name in ("x7", "x31", "x55", "x12"):
        page.fill("#find", name)
        assert page.evaluate("12 * picture.getScreenCTM().a") >= 10
        assert (
            page.evaluate(
                LOOKS["boxes"]
                .replace(".edge:not(", ".edge:not(.faded, ")
                .replace(".node rect", ".node:not(.faded) rect")
            )
            == []
        )
    page.locator("#consensus .edge:not(.faded, [data-ends='']) text").first.click()
    box = page.locator("#evidence h3").last.bounding_box()
    assert 0 < box["y"] < 800 - box["height"]
    assert page.evaluate(
        "[...document.querySelectorAll('.scroll')].every(s => s.scrollHeight < s.clientHeight + 2)"
    )
    assert page.locator(".flag").evaluate_all(
        "all => all.length && all.every(f => f.getClientRects().length < 2)"
    )


def test_a_misfit_leads_with_links_and_marks_its_guesses(visit, folders):
    page = visit(folders["misfit"])
    assert "misfit" in read(folders["misfit"], "warnings.tsv")["kind"].tolist()
    edges = read(folders["misfit"], "graphs/consensus.tsv")
    guessed = edges.query("rests_on == 'collider'")
    assert page.locator("[data-state=guess][data-ends='tail arrow']").count() == len(guessed) > 0
    assert re.search(
        r"Did (\w+) come before (\w+)\? If so, add --forbid \2 \1", page.inner_text("#verdict")
    )


def test_a_search_frames_the_neighbours_and_back_and_a_link_restore_the_view(visit, folders):
    page = visit(folders["wide"], 390)
    for name in ("x7", "x31", "x55"):
        page.fill("#find", name)
        assert all(page.evaluate(NODES_IN_FRAME))
    page.select_option("#shown", "hc-bic")
    status, address = page.inner_text("#status"), page.locator("#view-link").evaluate("a => a.href")
    page.go_back()
    assert page.input_value("#shown") == "consensus" and page.inner_text("#evidence h3") == "x55"
    page.go_back()
    assert page.locator(".faded").count() == 0
    other = page.context.new_page()
    other.goto(address)
    assert (other.inner_text("#status"), other.inner_text("#evidence h3")) == (status, "x55")


def test_the_graph_is_one_stop_of_tab(visit, folders):
    page = visit(folders["wide"])
    page.locator("#graph .graph").press("ArrowRight")
    page.keyboard.press("Enter")
    assert page.inner_text("#evidence h3") == "x0"
    page.keyboard.press("Tab")
    assert not page.evaluate("document.activeElement.closest('.graph') !== null")


def test_a_click_selects_the_nearest_link(visit, folders):
    page = visit(folders["mixed"])
    page.fill("#threshold", "0")
    point = """line => {
      const near = line.getPointAtLength(0.15 * line.getTotalLength());
      const {x: clientX, y: clientY} = near.matrixTransform(line.getScreenCTM());
      const click = new PointerEvent('click', {clientX, clientY, bubbles: true});
      line.ownerSVGElement.dispatchEvent(click);
      return line.parentNode.classList.contains('chosen') }"""
    lines = page.locator("#consensus .edge:not([data-ends='']) .line").all()
    assert len(lines) > 10 and all(line.evaluate(point) for line in lines)


def test_the_view_alone_is_saved(visit, folders):
    page = visit(folders["wide"])
    page.fill("#find", "x31")
    near = set(page.locator("#consensus .node:not(.faded) text:not(.tag)").all_text_contents())
    saved = {}
    for kind in ("svg", "png"):
        with page.expect_download() as download:
            page.click(f"#save-{kind}")
        saved[kind] = download.value.path().read_bytes()
    texts = {part.text for part in ElementTree.fromstring(saved["svg"]).iterfind(".//{*}text")}
    assert {text for text in texts if text.startswith("x")} == near and 1 < len(near) < 15
    caption = " ".join(
        part.text for part in ElementTree.fromstring(saved["svg"]).findall("{*}text")
    )
    assert "x31 and its neighbours" in caption and "A hollow one" in caption
    assert saved["png"].startswith(b"\x89PNG") and len(saved["png"]) > 5000


def test_a_wide_report_is_small_and_prints_every_name_large_enough(visit, folders):
    assert (folders["wide"] / "report.html").stat().st_size < 1e6
    page = visit(folders["wide"], 700)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    sizes = """all => all.map(text =>
      [text.textContent, parseFloat(text.getAttribute('font-size')) * text.getScreenCTM().a])"""
    printed = dict(page.locator("#tiles text").evaluate_all(sizes))
    assert {f"x{n}" for n in range(60)} <= set(printed) and min(printed.values()) >= 8
    style = "(all, key) => [...new Set(all.map(part => getComputedStyle(part)[key]))]"
    assert page.locator("tbody td").evaluate_all(style, "fontSize") == ["12px"]
    assert page.locator("#edges thead").evaluate_all(style, "display") == ["table-header-group"]
    assert (
        page.is_visible("#status")
        and page.is_visible("#legend")
        and "{" not in page.inner_text("body")
    )


def test_pure_noise_gets_no_arrows(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 12))).add_prefix("x")
    bb.evaluate(noise, out=tmp_path, learners=["orders"], **QUICK)
    assert len(read(tmp_path, "interactions.tsv")) > 0
    assert 'id="interactions"' not in (tmp_path / "report.html").read_text()


def test_categories_are_named_and_do_not_rise():
    rng = np.random.default_rng(0)
    is_town = rng.random(300) < 0.5
    frame = pd.DataFrame(
        {"home": np.where(is_town, "town", "farm"), "rent": is_town + rng.normal(size=300)}
    )
    study = bb.evaluate(frame, learners=["orders"], **QUICK)
    assert re.search(
        "home = town goes with higher rent|higher rent goes with home = town", str(study)
    )


def test_an_edge_against_the_users_own_order_is_not_supported():
    a, b, c = np.random.default_rng(0).normal(size=(3, 300)).cumsum(axis=0)
    asked = {"dag": [("b", "a"), ("b", "c")], "tiers": [["a"], ["b", "c"]], "learners": ["orders"]}
    study = bb.evaluate(pd.DataFrame({"a": a, "b": b, "c": c}), **asked, **QUICK)
    assert study.check["finding"].tolist() == ["forbidden", "supported"]
    assert "Settle b → a" in str(study)


def test_one_forbidden_edge_draws_no_false_addition():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    frame = pd.DataFrame({"a": a, "b": a + b, "c": a + b + c})
    study = bb.learn(frame, dag=[("a", "b"), ("c", "b")], last=["c"])
    assert study.check["finding"].tolist() == ["forbidden", "supported"]


def test_find_tells_names_apart_by_case_or_asks(visit, tmp_path):
    values = np.random.default_rng(0).normal(size=(100, 3)).cumsum(axis=1)
    bb.learn(pd.DataFrame(values, columns=["Age", "age", "AGE"]), out=tmp_path)
    page = visit(tmp_path)
    for name in ("age", "AGE", "Age"):
        page.fill("#find", name)
        assert page.inner_text("#evidence h3") == name
    page.fill("#find", "aGe")
    assert page.locator("#evidence button").all_inner_texts() == ["Age", "age", "AGE"]


def test_survival_curves_differ_and_a_risk_names_its_horizon(visit, tmp_path):
    rng = np.random.default_rng(0)
    arm, times = rng.choice(list("vwxyz"), 1000), rng.exponential(10, (2, 1000))
    frame = pd.DataFrame({"arm": arm, "t": times.min(axis=0), "died": 1 * (times[0] < times[1])})
    asked = {"outcome": "t", "event": "died", "event_value": 1, "exposure": "arm", "horizon": 4}
    found = bb.effect(frame, out=tmp_path, **asked)
    assert re.search(r"events in all of follow-up; a risk of [\d.]+% by 4", str(found))
    page = visit(tmp_path)
    strokes = "all => all.map(line => getComputedStyle(line).stroke)"
    assert len(set(page.locator("#curve polyline").evaluate_all(strokes))) == 5


def test_the_methods_tell_of_a_failed_overlap(tmp_path):
    rng = np.random.default_rng(0)
    z = rng.normal(size=1500)
    x = 1 * (5 * z + rng.logistic(size=1500) > 0)
    frame = pd.DataFrame({"z": z, "x": x, "y": x + z + rng.normal(size=1500)})
    found = bb.effect(frame, outcome="y", exposure="x", adjust=["z"], out=tmp_path)
    assert "overlap" in found.warnings["kind"].tolist()
    assert "overlap (positivity) check failed" in (tmp_path / "methods.md").read_text()
