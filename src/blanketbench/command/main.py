"""The `blanketbench` command."""

import os
import sys

from blanketbench.core.errors import InputError
from blanketbench.pipeline.environment import collect_rarely
from blanketbench.pipeline.launch import snakemake_command, snakemake_environment


def main() -> None:
    if sys.argv[1:2] == ["run"]:  # every argument is Snakemake's, and so is every signal
        os.execve(sys.executable, snakemake_command(sys.argv[2:]), snakemake_environment())
    collect_rarely()
    try:
        # Only now: `run` needs neither, and Ctrl-C may come while they load.
        from blanketbench.command import arguments, commands

        keywords = arguments.keywords_of(arguments.build_parser().parse_args())
        getattr(commands, keywords.pop("command"))(**keywords)
    except BrokenPipeError:  # such as `| head`
        os._exit(0)
    except (InputError, OSError) as error:
        print("error:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("stopped; the same command resumes", file=sys.stderr)
        sys.exit(130)
