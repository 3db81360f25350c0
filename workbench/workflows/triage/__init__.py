"""Putting saved policies to work on new outputs, and watching how they hold up."""
