"""Numbers to tables, figures and HTML."""
