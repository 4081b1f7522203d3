"""Tables, terminals, Markdown, plots and escaping. Knows no game and no report."""
