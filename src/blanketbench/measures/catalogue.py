"""The measures of a comparison. The scores, the report and `validation` follow this list."""

from blanketbench.measures import agreement, held_out, probes, stability, twins

MEASURES = [
    agreement.EXPECTED_F1,
    held_out.LOG_LIKELIHOOD,
    held_out.BLANKET_PREDICTION,
    stability.STABILITY,
    probes.MBR_AUC,
    probes.WEAKEST_DEPENDENCE,
    probes.FALSE_ALARM_RATE,
    probes.PROBE_F1,
    twins.TWIN_F1,
]
