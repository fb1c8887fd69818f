import json
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.systems import generate_system


def generate(system: Path, keys: dict[str, Any], rows: int, seed: int, study: str) -> None:
    rng = derive_rng(seed, study, *sorted(keys.items()))
    made = generate_system(keys["system"], keys["variables"], keys["noise"], rows, rng)
    np.savez(system, keys=json.dumps(keys), **made._asdict())
