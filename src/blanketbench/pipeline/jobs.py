"""Turn a rule's step and settings into the params that make its reruns exact."""

import atexit
import hashlib
import json
import os
import shlex
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from blanketbench.core.locations import PACKAGE
from blanketbench.pipeline.environment import JOB_VARIABLES, ONE_THREAD
from blanketbench.pipeline.fingerprint import code_fingerprint, file_fingerprint
from blanketbench.pipeline.hand_over import ADDRESS, SERVE

COMMAND = "{params.launcher} {params.job:q} <<< {params.files:q} 2> {log:q}"


class Job(NamedTuple):
    """What a job depends on, besides other rules' outputs and its step's imports."""

    settings: Mapping[str, Any] = {}
    sources: Mapping[str, Path] = {}  # inputs that no rule makes: judged by content alone
    plugins: Sequence[str] = ()  # code that the settings name
    watched: Sequence[str] = ()  # other files that the settings name
    state: str = ""  # anything else whose change must rerun it


class Steps:
    def __init__(self, script: Path, in_conda: bool) -> None:
        python = "python" if in_conda else sys.executable
        variables = [f"{name}={value}" for name, value in JOB_VARIABLES.items()]
        self.command, self.in_conda = [python, str(script), str(PACKAGE)], in_conda
        self.launcher = shlex.join([*variables, *self.command])

    def start_server(self) -> subprocess.Popen | None:
        """For jobs on this machine and in this environment. Only Linux makes forking safe."""
        if self.in_conda or sys.platform != "linux":
            return None
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind("")  # the system picks a name, which leaves no file behind
            listener.listen(socket.SOMAXCONN)
            server = subprocess.Popen(
                [*self.command, SERVE, str(listener.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=os.environ | JOB_VARIABLES | ONE_THREAD,
            )
            os.environ[ADDRESS] = listener.getsockname()[1:].decode()
        assert server.stdin
        atexit.register(server.wait)
        atexit.register(server.stdin.close)  # the last to be registered is the first to run
        return server

    def __call__(self, step: str, describe: Callable[[Any], Job] | Job | None = None) -> dict:
        """The params for a rule that runs `blanketbench.studies.<step>`."""

        def job_of(wildcards: Any) -> Job:
            return describe(wildcards) if callable(describe) else describe or Job()

        # One string of sorted JSON: reordered keys change nothing, and swapped values do.
        def job(wildcards: Any) -> str:
            described = job_of(wildcards)
            code = code_fingerprint(f"blanketbench.studies.{step}", *described.plugins)
            files = [
                file_fingerprint(str(path))
                for path in (*described.sources.values(), *described.watched)
            ]
            record = {"step": step, "settings": described.settings, "code": code, "content": files}
            crashes = _crash_file(step, wildcards)
            state = described.state + (crashes.read_text() if crashes.is_file() else "")
            return json.dumps(record | {"state": state}, sort_keys=True)

        # Snakemake does not track a function that takes `input`, so moving a folder reruns nothing.
        def files(wildcards: Any, input: Any, output: Any) -> str:
            inputs = {**dict(input.items()), **job_of(wildcards).sources}
            paths = {"inputs": inputs, "outputs": dict(output.items())}
            code = [f"blanketbench.studies.{step}", *job_of(wildcards).plugins]
            others = {"crashes": _crash_file(step, wildcards), "code": code}
            return json.dumps(paths | others, default=os.fspath)

        def launcher(wildcards: Any, input: Any) -> str:
            return self.launcher

        return {"job": job, "files": files, "launcher": launcher}


def _crash_file(step: str, wildcards: Any) -> Path:
    """It grows each time that the job's learner is killed, so that the next run tries it again."""
    key = json.dumps([step, dict(wildcards.items())], sort_keys=True)
    return Path(".snakemake", "crashes", hashlib.sha256(key.encode()).hexdigest()[:24])


def growing(first_try: float | Callable[[Any], float]) -> Callable[[Any, int], int]:
    """A resource that doubles with each retry."""

    def amount(wildcards: Any, attempt: int) -> int:
        base = first_try(wildcards) if callable(first_try) else first_try
        return max(1, round(base)) * 2 ** (attempt - 1)

    return amount
