"""Saved thresholds."""
