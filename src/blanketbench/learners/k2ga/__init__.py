"""K2GA: a genetic search over node orders and skeletons, decoded by greedy K2."""
