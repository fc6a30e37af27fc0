"""Nalik: a web workbench for building semantic-similarity corpora."""

__version__ = "0.1.0"
