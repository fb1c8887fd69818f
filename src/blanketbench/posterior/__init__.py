"""A table, knowledge and learners' graphs become a `Posterior`, which is then asked questions.

docs/model.md states the model.
"""
