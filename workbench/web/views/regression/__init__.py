"""The Regression sets page."""
