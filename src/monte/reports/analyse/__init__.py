"""From reports to figures and verdicts. Nothing here lays anything out."""
