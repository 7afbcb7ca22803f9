"""Delimited text: stream → layout → cutting → records → parsing."""
