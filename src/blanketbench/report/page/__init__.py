"""The HTML report on a user's table."""
