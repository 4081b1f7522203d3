"""Small programs that run under a project's own Python."""
