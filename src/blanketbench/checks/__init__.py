"""What in a table would mislead a learner. Each check gives a warning that names its cure."""
