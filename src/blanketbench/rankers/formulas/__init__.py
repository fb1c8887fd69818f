"""The compiled parts of symbolic regression."""
