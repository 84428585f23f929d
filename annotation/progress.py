"""How long work reports on itself, without knowing who listens."""


class Progress:
    """Ignores every report. A job's version stores them, and raises once it is cancelled."""

    def stage(self, name: str, total: int = 0) -> None:
        """Begin a stage of `total` steps; 0 when the number is unknown."""

    def advance(self, steps: int = 1) -> None:
        """Count finished steps. Call it often: this is where a cancelled job stops."""

    def log(self, message: str) -> None:
        """Add a line to the log."""
