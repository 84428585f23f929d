"""Failures that a user can act on. Their text is shown as it is, in every interface."""


class Refused(Exception):
    """The request cannot be carried out, and the message says why."""
