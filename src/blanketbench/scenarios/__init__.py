"""A seed to a table and its true graph, and the columns that are planted in a table."""
