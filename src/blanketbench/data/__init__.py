"""Source to table: reading, binning, generated systems, known networks and probes."""
