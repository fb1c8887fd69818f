"""Self-compatibility (Faller et al., 2024): does a subset of the columns tell the same story?"""

import numpy as np

from blanketbench.core.equivalence import to_dag
from blanketbench.core.graph import arrows, chained, reachable, skeleton


def compatibility(whole: np.ndarray, part: np.ndarray, kept: np.ndarray) -> float:
    """The share of the links, in `part` or implied by `whole`, on which the two agree.

    `whole` implies a link where a path or a common cause runs through dropped columns alone. A
    shared link disagrees if `part` points it at a column that `whole` puts upstream.
    """
    dag, is_dropped = to_dag(whole), ~np.isin(np.arange(len(whole)), kept)
    leads_to = dag | chained(dag & is_dropped, reachable(dag & is_dropped[:, None]))
    from_dropped = leads_to & is_dropped[:, None]
    among_kept = np.ix_(kept, kept)
    implied = (skeleton(leads_to) | chained(from_dropped.T, from_dropped))[among_kept]
    is_turned = skeleton(arrows(part) & reachable(arrows(whole))[among_kept].T)
    either = np.triu(implied | skeleton(part), 1).sum()
    return np.triu(implied & skeleton(part) & ~is_turned, 1).sum() / either if either else np.nan
