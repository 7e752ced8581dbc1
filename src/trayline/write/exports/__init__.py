"""Files for other tools to import."""
