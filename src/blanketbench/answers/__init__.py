"""What a comparison says to the user's own questions: effects, their graph, and hidden causes."""
