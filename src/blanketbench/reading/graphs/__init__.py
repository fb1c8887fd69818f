"""A graph that the user gives, in whatever form they have it."""
