"""Certified thresholds. All is written for the accept side: negate the values to reject."""
