"""The pieces of the Judges page."""
