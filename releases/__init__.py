"""Corpus files into and out of a project."""
