"""Table to the relevance of each variable for each other."""
