"""What a partial ancestral graph says of an effect."""

import numpy as np

from blanketbench.core.graph import Graph, Mark, reachable


def doubt_about(pag: Graph, cause: int, outcome: int) -> str:
    """Why the graph cannot support this effect, if it cannot."""
    marks = pag.marks
    possible = (marks != Mark.NONE) & (marks.T != Mark.ARROW) & (marks != Mark.TAIL)
    leads_there = reachable(possible & (np.arange(len(marks)) != cause))[:, outcome]
    leads_there[outcome] = True
    first_steps = np.flatnonzero(possible[cause] & leads_there)
    if not len(first_steps):
        is_linked = Mark.ARROW == marks[cause, outcome] == marks[outcome, cause]
        ending = ": something unmeasured drives both." if is_linked else "."
        is_told = is_linked or (marks[cause] != Mark.NONE).any()
        return f"Allowing for hidden causes, it is no cause{ending}" if is_told else ""
    # An edge is surely free of a hidden cause only if an arrow that avoids its target meets it.
    into_cause = marks[:, cause] == Mark.ARROW
    for step in first_steps:
        is_visible = (into_cause & (marks[:, step] == Mark.NONE)).any()
        if marks[step, cause] != Mark.TAIL or not is_visible:
            return "The graph cannot support this figure: an unmeasured cause could explain it."
    on_paths = reachable(possible)[cause] & leads_there
    if ((marks == Mark.ARROW) & (marks.T == Mark.ARROW))[on_paths].any():
        return (
            "A column on its path has an unmeasured confounder, so the adjustment may bias this "
            "figure."
        )
    return ""
