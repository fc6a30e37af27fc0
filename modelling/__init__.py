"""Experiments with similarity models on a project."""
