from itertools import combinations

from sklearn.metrics import mutual_info_score


def strong_pairs(frame, seed):
    pairs = combinations(frame.columns, 2)
    return [(a, b) for a, b in pairs if mutual_info_score(frame[a], frame[b]) > 0.1]
