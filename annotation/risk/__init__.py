"""How likely each unvalidated item is to need a correction."""
