"""Reports as tables and charts, ready for a page or a paper. No Django here."""
