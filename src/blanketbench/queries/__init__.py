"""Questions to a fitted study: blankets, rankings, predictions and what-ifs."""
