"""The subcommands of `blanketbench`. The science stays in the workflow's steps."""
