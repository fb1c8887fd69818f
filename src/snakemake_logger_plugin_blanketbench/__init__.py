"""Snakemake finds a logger plugin by its package's name."""

from blanketbench.pipeline.time_left import LogHandler

__all__ = ["LogHandler"]
