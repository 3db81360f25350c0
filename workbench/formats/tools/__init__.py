"""Other tools' exports. Each adapter turns one into tables of items, labels and verdicts.

`adapt(table, criteria, choices)` gives None for a table that its tool did not write.
"""
