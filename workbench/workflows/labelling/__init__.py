"""Answering criteria one card at a time: blind labels, and the settling of disputes."""
