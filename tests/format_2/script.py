import blanketbench as bb

study = bb.evaluate(
    "garden.csv",
    budget="quick",
    cores=1,
    learners=["hc-bic"],
    outcome="moss",
    exposure="rain",
    first=["rain"],
    dag=[("rain", "soil"), ("soil", "moss")],
    hidden=True,
)
row = study.effects.query("cause == 'rain'").iloc[0]
print(row["low"] <= row["effect"] <= row["high"], row["contrast"], study.recommended)
print(list(study.effects)[:7], list(study.check)[:5], list(study.warnings))
print(list(study.edges)[:5], sorted(study.graphs), sorted(study.to_networkx()))
