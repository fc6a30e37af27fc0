"""The team's work: building pairs and scoring them."""
