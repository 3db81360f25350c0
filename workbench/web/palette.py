"""Colours with one meaning each, told apart without colour vision and on either theme."""

PASS = "#1f77c4"
FAIL = "#d9620f"
REVIEW = "#8d949e"
