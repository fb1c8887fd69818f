"""What the Snakefile itself imports. Every cluster job parses it, so nothing here is heavy."""
