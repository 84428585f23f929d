"""Drawing the items that people validate."""
