"""Accounts and projects, from creating them to deleting them."""
