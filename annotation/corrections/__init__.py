"""Carrying people's corrections over to other items."""
