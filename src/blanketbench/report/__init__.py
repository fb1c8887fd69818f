"""A study's page and exports, and the shared plot style."""
