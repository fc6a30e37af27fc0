"""Projects, their members, and the reports, texts and pairs they hold."""
