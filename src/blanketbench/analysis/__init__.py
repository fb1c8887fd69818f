"""A user's study: evaluate, effect, ask, save and load."""
