"""Freezing a calibration, and holding later judges to it."""
