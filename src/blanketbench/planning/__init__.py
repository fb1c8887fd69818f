"""From a table and a question to the plan of an effect, or to the question that we must ask."""
