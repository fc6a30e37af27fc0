"""Crawls that fill a project's pool."""
