"""Several learners' graphs to a consensus graph and a recommendation."""
