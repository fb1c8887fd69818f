"""Every tuned constant of the model, under the headings of docs/model.md. Costs are in nats."""

# Scales
NEAR_NORMAL = 8.0  # rows × (1 − r²) against normal scores; a normal sample's is 2 to 4
NEIGHBOURS = 6  # the columns that judge a column's scale: about one Markov blanket
CLEAR_GAIN = 4.0  # by which a scale must beat normal scores, which no outlier can sway
OUTLYING = 0.85  # a plain scale that correlates less with normal scores is ruled by a few rows
NEARLY_EXACT = 1e-3  # of the variance left; such a scale is kept even so, as in a sum
DOMINANT_SHARE = 0.7  # with so many rows on one level, a rating is nothing like a normal variable
UNORDERED_GAIN = 15.0  # for a numbered category's odd levels; chance reaches about 8
UNORDERED_SHARE = 0.25  # of its straight gain, which a merely bent rating stays under
FEW_TIES = 0.02  # the chance that two rows tie, under which a column has a density
ROWS_A_LEVEL = 5  # a table with fewer rows for each level pools the rarest
ROWS_A_CURVE = 15  # independent ones; the usual rule for a term of a regression
WAVES = 7  # cosines among a number's curves; more fit only noise in a few thousand rows

# Likelihood
MOST_TERMS, ROWS_A_TERM = 100, 4  # in one family; past these, Occam's factor is no approximation
CURVE_COST, COST_OF_ORDER = 2.0, 0.2  # of a curve, and for each place down its column's list
CURVE_PENALTY = 3.0  # once, for a family that is not straight in a table that mostly is
PRODUCT_COST, CURVED_PRODUCT_COST = 3.5, 2.5  # of an interaction; they are many, so cost more
COST_OF_OUTPUT = 1.5  # for each further state of the child that an optional term acts on
CURVED_SHARE, PLAINLY_CURVED = 0.3, 3.0  # a table is curved if so many families gain so much
LEAK = 0.5  # a false parent can mend what a few curves leave, so curved families pay for each
SHAPE_COST = 6.0  # of noise that is not normal: twice what normal noise gains once in twenty
SMOOTH_UP_TO = 600  # rows; with more, single terms find the curves as well, and sooner
CONCENTRATIONS = (0.25, 1.0, 4.0, 16.0, 64.0)  # from a near-certain child to a weak effect
LOGISTIC_RIDGE = 1 / 25  # keeps a slope finite where a parent decides the child outright

# Prior
TYPICAL_CHI_SQUARE, TYPICAL_R_SQUARED = 20, 0.04  # of a modest edge: just findable, or r = 0.2
WEAK_Z = 3.75, 6.5  # the z-scores of the edges that are weak, and yet surely found
PSEUDO_WEAK_EDGES, PSEUDO_ABSENT_EDGES = (
    1.0,
    10,
)  # pseudo-counts, so that a small table has odds too
LINK_PENALTY = 1.2  # log odds. A link can be drawn in either direction, and so would count twice.

# Tempering
BEARABLE_MISFIT = 40.0  # in a typical family, at which the temperature is 2
STEADY_SERIES = 1.3  # a sandwich ratio that series without bursts reach by chance
FEWEST_ROWS = 50  # that a table is ever counted as; its edges then cost more instead
MOST_COUNTED_ROWS = 100_000  # no model is right enough to vouch for a link under r = 0.012

# Misspecification
PRIOR_FIT = -3.0  # log odds that a table fits the model: about one real table in twenty does
BACKGROUND = 0.1  # the spread of a real table's partial correlations where there is no link
LINK_SPREAD, ODD_SHARE = 0.4, 0.1  # that of links; and the share of exceptions in any table
DISTANT_WEIGHT = 0.1  # of pairs with no common neighbour: they are many, and decide no arrow
KEPT_OF_SUSPECT = 0.6  # of a link's confidence, for each reason to doubt it: likely, but not sure

# The consensus
SUREST = 0.99  # no model is right enough for more
SETTLED = 0.7  # an arrow is drawn if it has this share of its link's confidence
SURE = 0.9  # a link with so much confidence is called sure
