"""Run a step with the very package that the Snakefile fingerprinted, in whatever environment.

Only that package is borrowed: its neighbours would shadow a conda environment's libraries.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

spec = importlib.util.spec_from_file_location("blanketbench", Path(sys.argv[1], "__init__.py"))
assert spec and spec.loader
sys.modules["blanketbench"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["blanketbench"])
del sys.path[0]
sys.path.append(str(Path.cwd()))  # for a regressor or learner in the user's own module
importlib.import_module("blanketbench.pipeline.hand_over").main()
