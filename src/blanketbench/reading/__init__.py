"""A user's file to a table. Whatever is skipped, retyped or guessed leaves a note."""
