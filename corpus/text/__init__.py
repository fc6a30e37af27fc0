"""Folding and typing of texts. No Django here."""
