"""The guidelines that a new project starts with: the general ones, then its language's own."""

from importlib.resources import files

from annotation.language import locale_of
from annotation.messages import gettext


def default_guidelines(language: str) -> str:
    parts = [files(__name__) / f"{name}.md" for name in ("default", language)]
    return "".join(part.read_text(encoding="utf-8") for part in parts if part.is_file()).strip()


def guidelines_as_shown(guidelines: str, language: str) -> str:
    """Ours are translated line by line. Once a project has edited them, they are its own text."""
    if guidelines != default_guidelines(locale_of(language).language):
        return guidelines
    return "\n".join(line and gettext(line) for line in guidelines.splitlines())
