"""Scores in, coefficients out. No Django here."""
