"""The compiled fits of one child to its parents."""
