"""Tables, graphs and knowledge, and what every other package needs."""
