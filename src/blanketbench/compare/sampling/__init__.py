"""Draw plausible DAGs from scored parent sets."""
