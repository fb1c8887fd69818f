"""Learners on one table: plan the runs, run them, pool their graphs, and advise."""
