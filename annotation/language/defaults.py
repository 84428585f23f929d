"""The settings that a new project starts with."""

from annotation.language import language_tag, locale_of
from annotation.language.guidelines import default_guidelines

YES_AND_NO = {
    "ar": ("نعم", "لا"),
    "bn": ("হ্যাঁ", "না"),
    "ca": ("sí", "no"),
    "cs": ("ano", "ne"),
    "da": ("ja", "nej"),
    "de": ("ja", "nein"),
    "es": ("sí", "no"),
    "fi": ("kyllä", "ei"),
    "fr": ("oui", "non"),
    "he": ("כן", "לא"),
    "hi": ("हाँ", "नहीं"),
    "hu": ("igen", "nem"),
    "id": ("ya", "tidak"),
    "it": ("si", "no"),  # without its accent, as GQA-it writes it
    "ja": ("はい", "いいえ"),
    "ko": ("예", "아니요"),
    "nl": ("ja", "nee"),
    "pl": ("tak", "nie"),
    "pt": ("sim", "não"),
    "ru": ("да", "нет"),
    "sv": ("ja", "nej"),
    "th": ("ใช่", "ไม่"),
    "tr": ("evet", "hayır"),  # noqa: RUF001
    "uk": ("так", "ні"),
    "vi": ("có", "không"),
    "zh": ("是", "否"),
}

# Where Opus-MT has no plain `en-xx` model, or that model wants a target token.
FROM_ENGLISH = {
    "ar": ("en-ar", ">>ara<< "),
    "bn": ("en-inc", ">>ben<< "),
    "ja": ("en-mul", ">>jpn<< "),
    "ko": ("tc-big-en-ko", ""),
    "pl": ("en-zlw", ">>pol<< "),
    "pt": ("tc-big-en-pt", ">>por<< "),
    "th": ("en-mul", ">>tha<< "),
    "tr": ("tc-big-en-tr", ""),
    "vi": ("en-vi", ">>vie<< "),
    "zh": ("en-zh", ">>cmn_Hans<< "),
}
TO_ENGLISH = {"he": "tc-big-he-en", "pt": "ROMANCE-en"}


def default_settings(code: str) -> dict[str, str]:
    locale = locale_of(code)
    language = locale.language
    yes, no = YES_AND_NO.get(language, ("", ""))
    forward, prefix = FROM_ENGLISH.get(language, (f"en-{language}", ""))
    if locale.script == "Hant":
        prefix = ">>cmn_Hant<< "
    back = TO_ENGLISH.get(language, f"{language}-en")
    return {
        "language": language_tag(code),
        "direction": locale.text_direction,
        "yes_word": yes,
        "no_word": no,
        "translation_model": f"Helsinki-NLP/opus-mt-{forward}",
        "translation_prefix": prefix,
        "back_translation_model": f"Helsinki-NLP/opus-mt-{back}",
        "back_translation_prefix": "",
        "guidelines": default_guidelines(language),
    }
