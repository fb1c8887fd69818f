"""Graphs and rankings to numbers, as pure functions."""
