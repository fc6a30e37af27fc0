"""Measurements to run by hand. Each compares Nalik with something else in the same run."""
