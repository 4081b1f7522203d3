"""Tables, terminals, Markdown, plot style and escaping. Knows no game and no report."""
