"""Sentences, tables and charts. None asks which command it serves."""
