"""The report: how far people agree, and how far each judge agrees with them."""
