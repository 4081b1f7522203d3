"""The puzzle's question: match-ups, the verdict and the heatmap."""
