"""The pieces of the Agreement, Calibration and Compare pages."""
