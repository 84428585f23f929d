"""How items are stored and read: locks, batches, current texts and caches."""
