"""An invented cohort, and a first guess at its graph."""

import numpy as np
import pandas as pd
from scipy.special import expit

PEOPLE = 2000
# It lacks smoker -> disease, and adds coffee -> disease.
GUESS = """dag {
age -> exercise
age -> pressure
age -> disease
sex -> smoker
sex -> weight
exercise -> weight
weight -> pressure
pressure -> disease
smoker -> coffee
coffee -> disease
}
"""


def cohort() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    age, is_male = rng.integers(35, 80, PEOPLE), rng.random(PEOPLE) < 0.5
    smokes = rng.random(PEOPLE) < expit(-1.3 + 0.9 * is_male)
    activity = np.digitize(rng.normal((57 - age) / 25), [-0.5, 0.6])
    weight = rng.normal(76 + 11 * is_male - 5 * activity, 9)
    pressure = rng.normal(130 + 0.5 * (age - 57) + 0.6 * (weight - 76), 11)
    risk = expit(-1.7 + 0.045 * (age - 57) + 0.05 * (pressure - 130) + 1.1 * smokes)
    table = {
        "age": age,
        "sex": np.where(is_male, "male", "female"),
        "smoker": np.where(smokes, "yes", "no"),
        "coffee": rng.poisson(2 + 1.5 * smokes),
        "exercise": np.array(["never", "sometimes", "often"])[activity],
        "weight": np.where(rng.random(PEOPLE) < 0.08, np.nan, weight.round(1)),
        "pressure": pressure.round().astype(int),
        "disease": np.where(rng.random(PEOPLE) < risk, "yes", "no"),
    }
    return pd.DataFrame(table)
