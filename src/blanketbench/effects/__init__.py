"""A table and a question, and perhaps a posterior over graphs, become estimates of effects."""
