import blanketbench as bb

study = bb.load("out")
print(study.recommended, study.graphs, study.effects["cause"].tolist())
asked = study.ask(outcome="moss", exposure="soil", adjust=["rain"], by="gnome", hidden=False)
row = asked.effects.query("cause == 'soil'").iloc[0]
print(row["low"] <= row["effect"] <= row["high"], row["contrast"], len(asked.subgroups), asked.pag)
