"""From files to reports, whoever wrote them and in whichever format."""
