"""Finds the texts that are marked for translation, and keeps the files of their translations."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from textwrap import dedent

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

from annotation.models import Notice, Role, SplitRole, State
from annotation.review.browsing import FLAGS
from frontend.interface_language import LOCALE

ROOT = Path(__file__).parent.parent
MARKS = DEFAULT_KEYWORDS | dict.fromkeys(["gettext_lazy", "gettext_noop", "check"])
Marked = tuple[str | tuple[str, ...], str | None]  # a text or its two forms, and its context


def po_paths() -> list[Path]:
    return [
        LOCALE / code / "LC_MESSAGES" / f"{domain}.po"
        for code, _ in settings.LANGUAGES
        if code != settings.LANGUAGE_CODE
        for domain in ("django", "djangojs")
    ]


def updated(path: Path) -> Catalog:
    """The file's translations, for exactly the texts that are marked now."""
    marked = Catalog()
    for text, context in _in_scripts() if path.stem == "djangojs" else _on_server():
        marked.add(text, context=context)
    if path.exists():
        catalog = read_po(BytesIO(path.read_bytes()))
    else:
        catalog = Catalog(path.parts[-3], header_comment="", project="vaglio", fuzzy=False)
    catalog.update(marked, no_fuzzy_matching=True, update_creation_date=False)
    return catalog


def untranslated(catalog: Catalog) -> list[object]:
    def is_done(string: object) -> bool:
        return all(string) if isinstance(string, tuple | list) else bool(string)

    return [each.id for each in catalog if each.id and (each.fuzzy or not is_done(each.string))]


def written(catalog: Catalog) -> bytes:
    write_po(file := BytesIO(), catalog, width=0, ignore_obsolete=True)
    return file.getvalue()


def compiled(catalog: Catalog) -> bytes:
    write_mo(file := BytesIO(), catalog)
    return file.getvalue()


def _in_scripts() -> Iterator[Marked]:
    for script in _sources("frontend/static/**/*.js"):
        yield from _marked("javascript", script)
    yield from _plain(State.values)


def _on_server() -> Iterator[Marked]:
    for template in _sources("frontend/templates/**/*.html"):
        yield from _marked("python", "\n".join(map(dedent, templatize(template).splitlines())))
    for module in _sources("frontend/**/*.py", "annotation/**/*.py"):
        if "gettext" in module or "@check(" in module:
            yield from _marked("python", module)
    for guidelines in _sources("annotation/language/guidelines/*.md"):
        yield from _plain(filter(None, guidelines.splitlines()))
    # Choices, which the pages translate as they show them.
    notices = [reason.replace("_", " ") for reason in Notice.Reason.values]
    yield from _plain([*State.values, *State.labels, *Role.values, *SplitRole.values])
    yield from _plain([*FLAGS.values(), *notices])


def _sources(*patterns: str) -> list[str]:
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return [path.read_text(encoding="utf-8") for path in paths]


def _marked(syntax: str, source: str) -> Iterator[Marked]:
    options = {"parse_template_string": True, "jsx": False}
    for _, text, _, context in extract(syntax, BytesIO(source.encode()), MARKS, options=options):
        yield text, context


def _plain(texts: Iterable[object]) -> list[Marked]:
    return [(str(text), None) for text in texts]
