"""The `blanketbench` command."""

import os
import sys
from pkgutil import resolve_name

from blanketbench.command.arguments import build_parser
from blanketbench.errors import InputError
from blanketbench.pipeline.environment import ONE_THREAD, collect_rarely
from blanketbench.pipeline.launch import snakemake_command, snakemake_environment


def main() -> None:
    if sys.argv[1:2] == ["run"]:  # every argument is Snakemake's, and so is every signal
        os.execve(sys.executable, snakemake_command(sys.argv[2:]), snakemake_environment())
    os.environ.update(ONE_THREAD)  # idle threads of a linear algebra library spin as it loads
    collect_rarely()
    try:
        options = build_parser().parse_args()
        resolve_name(f"blanketbench.command.{options.command}:main")(options)
    except BrokenPipeError:  # such as `| head`
        os._exit(0)
    except (InputError, OSError) as error:
        print("error:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("stopped; the same command resumes", file=sys.stderr)
        sys.exit(130)
