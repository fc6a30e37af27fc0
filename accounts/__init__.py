"""People: accounts, one-time links and API tokens."""
