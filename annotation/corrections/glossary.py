"""A project's preferred terms. They change no text: a check warns when one is not followed."""

from collections.abc import Sequence

from annotation.errors import Refused
from annotation.formats.text import clean_text
from annotation.language.checks.base import Term
from annotation.models import Project, User
from annotation.models.fixes import GlossaryTerm
from annotation.storage.database import locked

MAX_TERM_LENGTH = 100


def glossary_terms(project: Project) -> list[Term]:
    rows = project.glossary.values_list("english", "preferred", "avoid")
    return [Term(english, preferred, tuple(avoid)) for english, preferred, avoid in rows]


def add_term(
    project: Project, author: User | None, english: str, preferred: str, avoid: Sequence[str] = ()
) -> GlossaryTerm:
    """A known English term takes the new preferred one, and keeps those that it avoided."""
    english = _clean(english.lower(), "The English term")
    preferred = _clean(preferred, "The preferred term")
    avoided = [_clean(each, "A term to avoid") for each in avoid if each.strip()]
    if preferred in avoided:
        raise Refused(f"'{preferred}' cannot be both preferred and avoided.")
    with locked(project):
        known = project.glossary.filter(english=english).first()
        term = known or GlossaryTerm(project=project, english=english, avoid=[])
        term.avoid = [each for each in dict.fromkeys(term.avoid + avoided) if each != preferred]
        term.preferred, term.author = preferred, author
        term.save()
    return term


def remove_term(project: Project, english: str) -> None:
    english = _clean(english.lower(), "The English term")
    removed, _ = project.glossary.filter(english=english).delete()
    if not removed:
        raise Refused(f"The glossary has no term '{english}'.")


def _clean(text: str, name: str) -> str:
    if term := " ".join(clean_text(text, name, MAX_TERM_LENGTH).split()):
        return term
    raise Refused(f"{name} cannot be empty.")
