"""Finding items, serving them to people, and saving and undoing their judgements."""
