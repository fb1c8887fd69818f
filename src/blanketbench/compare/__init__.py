"""Folds, probes and twins tell which learner to trust."""
