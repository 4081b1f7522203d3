"""Statistical checks: backends against exact odds, functions against each other."""
