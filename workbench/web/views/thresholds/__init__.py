"""The pieces of the Thresholds page."""
