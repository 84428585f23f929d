import re
from datetime import timedelta
from typing import Any

from babel.dates import format_timedelta
from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.formats import get_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.language import language_name
from annotation.language.guidelines import guidelines_as_shown
from annotation.models import Project, User
from frontend.interface_language import current_language, is_translated, script_texts
from frontend.navigation import navigation

register = template.Library()
register.filter(is_translated)
register.simple_tag(navigation)
register.simple_tag(script_texts)
_markdown = MarkdownIt("js-default").disable("image")  # a preset that escapes HTML


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


@register.filter
def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}".replace(".", get_format("DECIMAL_SEPARATOR"))


@register.filter
def duration(seconds: float) -> str:
    return format_timedelta(timedelta(seconds=seconds), threshold=1.5, locale=current_language())


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def get(mapping: dict[str, Any], key: str) -> Any:
    return mapping.get(key)


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """Unlike `.items`, safe for keys that users wrote: one of them may be "items"."""
    return list(mapping.items())


@register.filter
def storage_key(user: User) -> str:
    """Tells apart people, and installations, that share one browser and address."""
    return salted_hmac("browser storage", str(user.pk)).hexdigest()[:16]


@register.filter
def name_of_language(code: str) -> str:
    return language_name(code, current_language())


@register.filter
def guidelines(project: Project) -> str:
    return guidelines_as_shown(project.guidelines, project.language)


@register.filter
def isolate_quotes(message: str) -> SafeString:
    """What a message quotes may run right to left."""
    return mark_safe(re.sub("“(.*?)”", r"“<bdi>\1</bdi>”", escape(message)))


@register.simple_tag
def in_language(project: Project) -> SafeString:
    return format_html('lang="{}" dir="{}"', project.language, project.direction)


@register.simple_tag(takes_context=True)
def tab(context: dict[str, Any], page: str, label: str) -> SafeString:
    request: HttpRequest = context["request"]
    here = request.resolver_match and request.resolver_match.url_name == page
    address = reverse(page, args=[context["project"].name])
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', address, "page" if here else "false", label
    )
