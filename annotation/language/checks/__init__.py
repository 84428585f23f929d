"""Checks: small pure functions that warn of a translation's likely faults."""
