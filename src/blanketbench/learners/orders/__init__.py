"""Our own search, over orders of the columns."""
