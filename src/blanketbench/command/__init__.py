"""The subcommands of `blanketbench`."""
