"""Importing files. They are read to the end, written unseen, and then published in one step."""
