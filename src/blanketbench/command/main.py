"""The `blanketbench` command."""

import os
import sys
from pathlib import Path
from pkgutil import resolve_name

from blanketbench.core.errors import InputError
from blanketbench.pipeline.environment import collect_rarely, set_up
from blanketbench.pipeline.launch import snakemake_command, snakemake_environment


def main() -> None:
    if sys.argv[1:2] == ["run"]:  # every argument is Snakemake's, and so is every signal
        os.execve(sys.executable, snakemake_command(sys.argv[2:]), snakemake_environment())
    if sys.argv[1:2] == ["evaluate"] and Path(sys.argv[0]).name == "blanketbench":  # not imported
        set_up()
    collect_rarely()
    from blanketbench.command.arguments import build_parser  # only now, or it would load twice

    try:
        options = build_parser().parse_args()
        resolve_name(f"blanketbench.command.{options.command}:main")(options)
    except BrokenPipeError:  # such as `| head`
        os._exit(0)
    except (InputError, OSError) as error:
        print("error:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("stopped; the same command resumes", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for a task that runs in this process
