"""Cutting, exporting and comparing releases."""
