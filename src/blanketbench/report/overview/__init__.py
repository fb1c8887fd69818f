"""results/index.html: the papers' claims, judged by the run beside it, and the other studies."""
