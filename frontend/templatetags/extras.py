from django import template

from annotation.extras import advice, has_extra

register = template.Library()


@register.simple_tag
def missing_extra(extra: str) -> str:
    """What to install, or nothing if it is there."""
    return "" if has_extra(extra) else advice(extra)
