"""The guidelines that a new project starts with: the general ones, then its language's own."""

from importlib.resources import files


def default_guidelines(language: str) -> str:
    parts = [files(__name__) / f"{name}.md" for name in ("default", language)]
    return "".join(part.read_text(encoding="utf-8") for part in parts if part.is_file()).strip()
