"""A job's own process. It imports little, and hands the job to the run's server if it has one."""

import json
import os
import socket
import sys
from pathlib import Path

ADDRESS = "BLANKETBENCH_JOB_SERVER"
SERVE = "--serve"


def main() -> None:
    """The job's step and settings are the last argument; its files, which can be many, stdin."""
    if sys.argv[-2] == SERVE:
        from blanketbench.pipeline.job_server import serve

        return serve(socket.socket(fileno=int(sys.argv[-1])))
    job, files = json.loads(sys.argv[-1]), json.load(sys.stdin)
    if not (server := _connection(os.environ.pop(ADDRESS, ""))):
        from blanketbench.pipeline.runner import run_job

        return run_job(job, files)
    request = {"job": job, "files": files, "folder": str(Path.cwd()), "variables": dict(os.environ)}
    socket.send_fds(server, [b" "], [sys.stdout.fileno(), sys.stderr.fileno()])
    server.sendall(json.dumps(request).encode() + b"\n")
    status = int(server.makefile().readline() or sys.exit("error: the server of jobs has died"))
    sys.exit(status if status >= 0 else f"error: the job was killed by signal {-status}")


def _connection(address: str) -> socket.socket | None:
    server = socket.socket(socket.AF_UNIX)
    return server if address and server.connect_ex(f"\0{address}") == 0 else None
