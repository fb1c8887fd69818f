"""What a fitted study is used for, each beside its peers.

python benchmarks/uses.py what_if [FIRST_SEED]     against dowhy's gcm, on the same learned graph
python benchmarks/uses.py blankets [FIRST_SEED]    against pgmpy's and bnlearn's graphs
python benchmarks/uses.py prediction FILE COLUMN [EXCLUDED ...]    against LightGBM
"""

import sys

import numpy as np
import pandas as pd
from tables import draw

import blanketbench as bb
from blanketbench.analysis.learning import learn
from blanketbench.compare.plan import Comparison
from blanketbench.core.equivalence import to_dag
from blanketbench.core.graph import blankets as blankets_of
from blanketbench.core.graph import reachable
from blanketbench.core.table import Scale
from blanketbench.learners.catalogue import Catalogue
from blanketbench.measures.accuracy import f1
from blanketbench.pipeline.config import resolve_config
from blanketbench.scenarios.graphs import GRAPHS
from blanketbench.scenarios.mechanisms import add_noise, gaussian_process, linear
from blanketbench.scenarios.sources import MIXTURE
from blanketbench.scenarios.systems import generate_system
from blanketbench.scenarios.variables import draw_variable

ROWS, SET_ROWS, VARIABLES, SYSTEMS, NOISE, SPLITS = 1000, 2000, 10, 8, 0.1, 3
PEERS = ("pgmpy-hc", "bnlearn-tabu")


def system(kind: str, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    """Its columns are in order. Beyond `ROWS`, two of them keep the values of the first row."""
    if kind == "mixed":
        dag = GRAPHS["erdos-renyi"](VARIABLES, 3, rng)
    else:
        dag = generate_system("linear", VARIABLES, NOISE, 10, rng).graph
        order = np.argsort(reachable(dag).sum(axis=0), kind="stable")
        dag = dag[np.ix_(order, order)]
    chosen, drawn, frame = rng.permutation(np.flatnonzero(dag.any(axis=1)))[:2], [], pd.DataFrame()
    for child, parents in enumerate(map(np.flatnonzero, dag.T)):
        if kind == "mixed":
            scale = Scale(rng.choice(list(MIXTURE), p=[*MIXTURE.values()]))
            own = [drawn[parent] for parent in parents]
            drawn.append(draw_variable(scale, own, "linear", "gaussian", ROWS + SET_ROWS, rng))
            values, is_words = drawn[-1].values, scale == Scale.NOMINAL
        else:
            inputs, is_words = frame.to_numpy()[:, parents], False
            if not len(parents):
                signal = rng.standard_normal(ROWS + SET_ROWS)
            else:
                signal = (
                    linear(inputs, rng)
                    if kind == "linear"
                    else gaussian_process(inputs, rng, False)
                )[0]
            values = add_noise(signal, NOISE, rng)
        if child in chosen:
            values[ROWS:] = values[0]
        frame[f"x{child}"] = [f"level {value:g}" for value in values] if is_words else values
    return frame, reachable(dag)[chosen].any(axis=0), [f"x{place}" for place in chosen]


def by_gcm(study: bb.Study, seen: pd.DataFrame, settings: dict) -> pd.DataFrame:
    from dowhy import gcm

    gcm.config.disable_progress_bars()
    gcm.config.set_default_n_jobs(1)
    model = gcm.StructuralCausalModel(study.to_dag())
    # It takes only words for categories.
    is_flag = {name: seen[name].nunique() == 2 and seen[name].dtype == float for name in seen}
    worded = seen.astype({name: str for name in seen if is_flag[name]}).astype(
        {name: object for name in seen if is_flag[name] or seen[name].dtype != float}
    )
    gcm.auto.assign_causal_mechanisms(model, worded, quality=gcm.auto.AssignmentQuality.GOOD)
    gcm.fit(model, worded)
    forced = {name: lambda _, value=worded[name][0]: value for name in settings}
    drawn = gcm.interventional_samples(model, forced, num_samples_to_draw=10 * ROWS)
    return drawn.astype({name: float for name in seen if is_flag[name]})


def what_if(first: str = "7000") -> pd.DataFrame:
    rows = []
    for seed in range(int(first), int(first) + 3 * SYSTEMS):
        kind = ("linear", "gp", "mixed")[seed % 3]
        frame, follows, chosen = system(kind, np.random.default_rng(seed))
        seen, settings = frame[:ROWS], frame.loc[0, chosen].to_dict()
        study = bb.learn(seen, tiers=[[name] for name in frame])
        judged = frame.loc[:, follows].drop(columns=chosen, errors="ignore").select_dtypes("number")
        try:
            ours = study.simulate(settings, 10 * ROWS)
        except ValueError:  # it counts as a miss
            ours = seen * np.nan
        for method, drawn in {"ours": ours, "gcm": by_gcm(study, seen, settings)}.items():
            errors = (drawn[list(judged)].mean() - judged[ROWS:].mean()) / judged[:ROWS].std()
            rows += [(kind, method, abs(error), abs(error) < 0.1) for error in errors]
    table = pd.DataFrame(rows, columns=["kind", "method", "error", "within 0.1"])
    both = pd.concat([table, table.assign(kind="all")]).groupby(["kind", "method"])
    return both.mean().assign(means=both.size(), refused=both.size() - both["error"].count())


def blankets(first: str = "7000") -> pd.DataFrame:
    config, seed, rows, pairs = resolve_config({}), int(first), [], []
    for name in config["benchmark"]["scenarios"]:
        for size in config["benchmark"]["rows"]:
            scenario = config["scenarios"].get(name, {"network": name})
            frame, case = draw(size, seed := seed + 1, **scenario)
            study, truth = bb.learn(frame), blankets_of(case.truth.matrix)
            found = {own: study.blanket(own).set_index("column")["probability"] for own in frame}
            chances = pd.DataFrame(found).reindex(frame.columns).fillna(0).to_numpy()
            pairs.append(np.c_[chances.ravel(), truth.ravel()])
            rows.append({"ours": f1(chances > 0.5, truth)})
            for peer in PEERS:
                runs = learn(Catalogue(config)[peer], Comparison(case, seed), 600)
                rows[-1][peer] = f1(blankets_of(to_dag(runs.graph)), truth) if runs.ok else np.nan
    likely = pd.DataFrame(np.vstack(pairs), columns=["chance", "true"]).query("chance >= 0.05")
    bins = likely.groupby((10 * likely["chance"]).astype(int)).sum()
    error = (bins["chance"] - bins["true"]).abs().sum() / len(likely)
    print(f"Calibration error {error:.3f}, over {len(likely)} pairs of 0.05 or more")
    return pd.DataFrame(rows).agg(["mean", "count"])


def prediction(file: str, column: str, *excluded: str) -> pd.Series:
    from lightgbm import LGBMRegressor

    frame = pd.read_csv(file, sep=None, engine="python").drop(columns=list(excluded))
    inputs, rows = pd.get_dummies(frame.drop(columns=column)).to_numpy(float), []
    for seed in range(SPLITS):
        is_new = np.random.default_rng(seed).random(len(frame)) < 1 / 4
        ours = bb.learn(frame[~is_new]).predict(frame[is_new], column)
        peer = LGBMRegressor(verbose=-1, n_jobs=1).fit(inputs[~is_new], frame[column][~is_new])
        truth = frame[column][is_new]
        squares = [
            np.mean((own - truth) ** 2) for own in (ours["mean"], peer.predict(inputs[is_new]))
        ]
        rows.append(
            (np.sqrt(squares[0] / squares[1]), truth.between(ours["low"], ours["high"]).mean())
        )
    return pd.DataFrame(rows, columns=["error over LightGBM's", "covered"]).mean()


if __name__ == "__main__":
    print(
        {"what_if": what_if, "blankets": blankets, "prediction": prediction}[sys.argv[1]](
            *sys.argv[2:]
        ).round(3)
    )
