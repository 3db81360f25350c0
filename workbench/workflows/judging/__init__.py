"""Adding judges, running them on a study, and following their runs."""
