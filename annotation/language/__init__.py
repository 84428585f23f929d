"""What vaglio knows about languages. Nothing here needs Django."""

from babel import Locale, UnknownLocaleError

from annotation.errors import Refused


def locale_of(code: str) -> Locale:
    try:
        return Locale.parse(code.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        raise Refused(f"'{code}' is not a language code, such as it, de or pt-BR.") from None


def language_tag(code: str) -> str:
    """The code as browsers spell it: `pt_br` gives `pt-BR`."""
    return str(locale_of(code)).replace("_", "-")


def language_name(code: str, in_language: str = "en") -> str:
    return locale_of(code).get_display_name(in_language) or code
