"""The answer in plain words, for the report's first screen, a notebook and the terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blanketbench.core.graph import Graph, Mark
from blanketbench.core.words import counted, listed, some
from blanketbench.learners.words import describe
from blanketbench.posterior.diagnostics import discount
from blanketbench.posterior.posterior import Ground
from blanketbench.report import answer_words, exposure_words, use_words
from blanketbench.report.findings import Answers, Findings
from blanketbench.report.link_states import State
from blanketbench.report.link_words import is_unsettled, link_line, order_questions
from blanketbench.report.links import SURE, Link, leading_links
from blanketbench.report.record import record_line

MOST_LINKS = 6
BRIEF_LINES, BRIEF_SECTIONS, FULL_WARNINGS = 9, 3, 3
TRUST, PLAN = "How far to trust this", "The analysis plan"
INTERVALS = ", with 95% confidence intervals"
NO_ACTION = ("misfit", "tempered", "serial", "grouped")  # no flag removes them, or none is needed
NOTHING_FOUND = (
    "No learner predicts held-out rows clearly better than a graph with no edges. The columns may "
    "be independent, or the rows too few to tell. Do not act on any edge here."
)


class Section(NamedTuple):
    title: str
    lines: list[str]


class Summary(NamedTuple):
    warnings: list[str]
    headline: str
    findings: list[Section]
    advice: list[Section]

    def __str__(self) -> str:
        parts = [self.headline, *(f"Warning: {warning}" for warning in self.warnings)]
        for title, lines in self.findings + self.advice:
            parts.append("\n".join([title, *(f"- {line}" for line in lines)]))
        return "\n\n".join(parts)

    def brief(self) -> str:
        """For the terminal: the answer in about ten lines. Every warning is named, at least."""
        is_long = len(self.warnings) > FULL_WARNINGS
        warnings = [re.split(r"(?<=\.) ", own)[0] if is_long else own for own in self.warnings]
        room, parts = max(BRIEF_LINES - len(warnings), BRIEF_LINES // 2), [self.headline]
        for place, (title, lines) in enumerate(sections := self.findings[:BRIEF_SECTIONS], 1):
            # Of the plan, what was adjusted for matters most.
            first = sorted(lines, key=lambda line: not line.startswith(("Adjusted", "Fixed")))
            kept = first[: max(room - 1 - 2 * (len(sections) - place), 1)]
            kept = first if len(first) == len(kept) + 1 else kept  # no line is spared by saying so
            more = f" ({len(kept)} of {len(lines)})" * (len(kept) < len(lines))
            parts += [f"{title}{more}:", *(f"- {line}" for line in kept)]
            room -= len(kept) + 1
        parts += [f"Warning: {warning}" for warning in warnings]
        trust = [lines[0] for title, lines in self.advice if title == TRUST]
        return "\n".join(parts + trust)


def summarise_effect(answers: Answers) -> Summary:
    """Of an effect with no graph."""
    assert answers.named
    figures = list(exposure_words.lines(answers))
    sections = [Section(f"Its effect on {answers.scale}{INTERVALS}", figures)]
    sections.append(Section(PLAN, list(exposure_words.plan_lines(answers.named))))
    warnings = [warning.message for warning in answers.named.warnings]
    sections = [section for section in sections if section.lines]
    return Summary(warnings, exposure_words.headline(answers), sections, [])


def summarise(findings: Findings) -> Summary:
    answers, (lead, links) = findings.answers, leading_links(findings)
    between = [link for link in links if link.origin != link.target]
    headline, sections = _links_headline(findings, between), []
    if answers.check is not None:
        headline = answer_words.check_headline(answers)
    if answers.effects is not None:
        headline, title = answer_words.outcome_headline(answers), "Total effects"
        pairs = [
            {lead.names[end] for end in link[:2]} for link in between if is_unsettled(link, lead)
        ]
        outcome = {answers.question.outcome}
        undirected = [name for pair in pairs if pair >= outcome for name in pair - outcome]
        effect = f" on {answers.scale}" + INTERVALS * _has_estimate(answers)
        if answers.named:
            sections.append(Section(f"Its effect{effect}", list(exposure_words.lines(answers))))
            sections.append(Section(PLAN, list(exposure_words.plan_lines(answers.named))))
            headline, title, effect = exposure_words.headline(answers), "Other total effects", ""
        elif answers.blanket is not None and len(use_words.members(answers)):
            headline, lines = (
                use_words.blanket_headline(answers),
                [*use_words.blanket_lines(answers)],
            )
            sections.append(Section("Associations, each with the others held fixed", lines))
        sections.append(Section(title + effect, answer_words.driver_lines(answers, undirected)))
    if answers.check is not None:
        title = (
            "What to change" if answers.effects is None else answer_words.check_headline(answers)
        )
        sections.append(Section(title.removesuffix("."), answer_words.check_lines(answers)))
    if answers.what_if is not None:
        headline = use_words.what_if_headline(answers)
        sections.insert(0, Section("What would follow", use_words.what_if_lines(answers)))
    if not sections and between and findings.advice.beats_empty:
        lines = [link_line(findings, link, lead) for link in between[:MOST_LINKS]]
        sections.append(Section("The most probable edges", lines))
    advice = [
        Section(TRUST, list(_trust(findings, lead, between))),
        Section("What to do next", list(_next_steps(findings, lead, between))),
        Section("The learners", list(comparison_lines(findings))),
    ]
    sections = [section for section in sections if section.lines]
    advice = [section for section in advice if section.lines]
    return Summary([warning.message for warning in findings.warnings], headline, sections, advice)


def _has_estimate(answers: Answers) -> bool:
    has_cases = answers.named is not None and not answers.named.cases.empty
    return has_cases or (answers.effects is not None and bool(answers.effects["effect"].count()))


def _links_headline(findings: Findings, links: list[Link]) -> str:
    if not findings.advice.beats_empty:
        return "On this table, nothing beats the empty graph."
    columns = counted(len(findings.case.table.present.columns), "column")
    if not links:
        return f"No edge between two of the {columns} is more likely than not."
    sure = sum(link.confidence >= SURE and not link.is_required for link in links)
    required = sum(link.is_required for link in links)
    ending = f", and {required} that you required." if required else "."
    found = counted(len(links), "edge")
    states = Counter(link.state for link in links)
    directions = (
        f" Directions: {states[State.SETTLED]} settled (→), {states[State.GUESS]} only guessed "
        f"(⇾), {states[State.OPEN]} open (—)."
    )
    ending += "" if findings.answers.pag else directions
    return f"{found} among {columns}: {sure} at least {SURE:.0%} probable{ending}"


def _trust(findings: Findings, lead: Graph, links: list[Link]) -> Iterator[str]:
    table, answers = findings.case.table, findings.answers
    if not findings.advice.beats_empty:
        yield NOTHING_FOUND
    if answers.pag:
        causes = sum(link.marks_in(lead)[0] == Mark.TAIL for link in links)
        confounded = sum(link.marks_in(lead)[0] == Mark.ARROW for link in links)
        yield (
            f"Allowing for hidden causes, {counted(causes, 'edge')} show a cause, {confounded} an "
            f"unmeasured common cause, and of {len(links) - causes - confounded} we cannot tell."
        )
    if answers.named and answers.named.allows_for_a_hidden_cause:
        yield (
            "The exposure's effect allows for an unmeasured confounder; the others and the graph "
            "do not."
        )
    elif _has_estimate(answers) or answers.what_if is not None:
        yield "The effects assume that there is no unmeasured confounder."
    elif not answers.pag and links:
        yield "An edge is no proof of a cause: an unmeasured confounder may drive both columns."
    if findings.case.dependence.groups is not None:
        yield f"Only differences within each {findings.settings['group']} count."
    if table.lags:
        lags = counted(table.lags, "step")
        yield f"Causes up to {lags} back were allowed for, with each series' own past."
        is_calendar = np.array([not name for name, _ in table.origins])
        if len(follow := np.flatnonzero(findings.posterior.consensus.dag[is_calendar].any(axis=0))):
            yield f"A trend or a season in {some([table.names[n] for n in follow])} is held fixed."
    doubt = findings.posterior.doubt
    if sum(doubt.audit):
        yield (
            "Your order was assumed. A search without it oriented "
            f"{counted(sum(doubt.audit), 'edge')} between your tiers, and {doubt.audit.backwards} "
            "contradicted it."
        )
    elif findings.case.knowledge.names:
        yield "What you said you know was assumed, and not tested."
    if any(link.rests_on in (Ground.COLLIDER, Ground.SHAPE) for link in links):
        yield record_line(doubt.trust)
    is_warned = any(warning.kind == "tempered" for warning in findings.warnings)
    discounted = "" if is_warned else discount(findings.posterior)
    rows = counted(findings.graphs_rows, "row")
    if findings.graphs_rows < findings.available_rows:
        rows += f" of {findings.available_rows:,} (a larger --budget uses more)"
    yield f"The graph is based on {rows}, and may lack a weak edge. {discounted}".strip()


def _next_steps(findings: Findings, lead: Graph, links: list[Link]) -> Iterator[str]:
    question = findings.answers.question
    if any(warning.kind not in NO_ACTION for warning in findings.warnings):
        yield "Act on the warnings, and run it again."
    if open_links := [link for link in links if is_unsettled(link, lead)]:
        cure = "To settle more directions, give the columns' order in time with --tier."
        yield " ".join([cure, *order_questions(findings, open_links)])
    if links and not question.outcome:
        yield "For what drives one column, and by how much, give --outcome COLUMN."
    if links and not question.hidden:
        yield "To allow for unmeasured confounders, give --hidden."
    if not findings.advice.beats_empty:
        more = (
            "give a larger --budget"
            if findings.graphs_rows < findings.available_rows
            else "gather more rows"
        )
        yield f"Check how the table was read, with `blanketbench inspect`, or {more}."


def comparison_lines(findings: Findings) -> Iterator[str]:
    """What comparing the learners adds to the graph and the answer."""
    scores = findings.advice.scores
    if findings.entries and findings.advice.beats_empty:
        entry = next(entry for entry in findings.entries if entry.name == findings.recommended)
        tied = scores.loc[scores["tied"], "learner"].tolist()
        level = f" It cannot be told from {listed(tied)}." if tied else ""
        yield f"If you need a single learner, use {entry.name}: {describe(entry).words}.{level}"
    for row in scores[scores["status"] != "ok"].itertuples():
        yield f"{row.learner} gave no result ({row.status}): {row.detail}"
    if spared := [name for name, runs in findings.runs.items() if runs.ok and not runs.probed]:
        yield f"Clearly behind after the folds, and so not run on the probes: {listed(spared)}."
    if len(rankers := findings.rankings.comparison) and findings.advice.beats_empty:
        yield f"The best ranker of relevant variables is {rankers['ranker'].iloc[0]}."
