"""What each command answers. parts/ has their shared sentences, tables and charts."""
