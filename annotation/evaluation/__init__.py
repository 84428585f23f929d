"""Scoring answers against a release, and studying the results. None of it needs torch."""
