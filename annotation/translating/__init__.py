"""Ordering, storing and adopting translations, and tuning the translator."""
