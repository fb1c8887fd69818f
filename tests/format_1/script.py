import pandas as pd

import blanketbench as bb

frame = pd.read_csv("garden.csv")[["rain", "soil", "gnome"]]
model = bb.K2GA(generations=5, population=5, max_parents=2, random_state=0).fit(frame)
print(model.edges_, round(model.score_, 4))
result = bb.mbr(model, frame, parents=1, queries=2, folds=2, seeds=1, random_state=0)
print(result.auc_low < 0.92 < result.auc_high, result.strict_auc_low > 0.5, list(result.records))
print([round(f([1, 0.5, 0], [0.9, 0.1, 0.3]), 4) for f in (bb.ndcg, bb.gini, bb.spearman)])
