"""How well parents explain a child: the evidence, and the likelihood of held-out rows."""
