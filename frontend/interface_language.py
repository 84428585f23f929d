"""Which language a request is answered in. Only the annotators' screens have more than one."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.html import json_script
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from annotation.messages import translated_by

LOCALE = Path(__file__).with_name("locale")
PAGES = {"login", "choose-password", "account", "projects", "overview", "review", "items", "item"}
# What those pages call. None of these stores a text of vaglio's own.
CALLS = {"queue", "revisions", "undo-save", "revert-item", "findings", "offers", "token"}
TRANSLATED = PAGES | {f"api:{name}" for name in CALLS}


class InterfaceLanguage:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with translation.override(_wanted(request)), translated_by(translation.gettext):
            response = self.get_response(request)
            response.headers["Content-Language"] = current_language()
        patch_vary_headers(response, ["Accept-Language"])
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        if not is_translated(request):
            translation.activate(settings.LANGUAGE_CODE)

    def process_exception(self, request: HttpRequest, _: Exception) -> None:
        """The error pages are translated, whichever page failed."""
        translation.activate(_wanted(request))


def current_language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def is_translated(request: HttpRequest) -> bool:
    return not request.resolver_match or request.resolver_match.view_name in TRANSLATED


def script_texts() -> str:
    """The scripts' texts go inside the page, which spares it a request."""
    language = current_language()
    return "" if language == settings.LANGUAGE_CODE else _script_texts(language)


@cache
def _script_texts(language: str) -> str:
    own = DjangoTranslation(language, "djangojs", [str(LOCALE)])
    return json_script(JavaScriptCatalog(translation=own).get_catalog(), "texts")


def _wanted(request: HttpRequest) -> str:
    """A page that calls the API names its own language, which need not be the remembered one."""
    of_page = request.headers.get("X-Page-Language", "")
    if of_page in dict(settings.LANGUAGES):
        return of_page
    return translation.get_language_from_request(request)
