"""Typed values that every other layer shares."""
