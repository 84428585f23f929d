"""A project's figures: its counts, the translations' quality and people's agreement."""
