"""Agreement reports on a project."""
