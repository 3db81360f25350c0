"""Turning the rows of a table into items, labels and verdicts, or into a list of problems."""
