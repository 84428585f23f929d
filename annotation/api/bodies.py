"""The limits that hold for every request, whatever its route's own fields allow."""

import math
from collections.abc import Mapping
from typing import IO, Any

import orjson
from rest_framework import exceptions, parsers, status

from annotation.errors import Refused
from annotation.formats.text import clean_text

MAX_BODY_BYTES = 2_500_000  # but for uploaded files
MAX_NESTING = 10
MAX_LIST_LENGTH = 100_000
MAX_CHARACTERS = 20_000
STORABLE_INTEGERS = range(-(2**63), 2**63)


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = f"The request is larger than {MAX_BODY_BYTES / 1e6} MB. Send it in parts."


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        body = stream.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        try:
            data = orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The request is not JSON in UTF-8: {error}.") from None
        check_value(data)
        return data


def check_value(value: object, name: str = "The request", depth: int = 0) -> None:
    """Refuse what is too much to work through, or what a database cannot hold."""
    if depth > MAX_NESTING:
        raise Refused(f"The request is nested more than {MAX_NESTING} deep.")
    match value:
        case str():
            clean_text(str(value), name, MAX_CHARACTERS)
        case int() if int(value) not in STORABLE_INTEGERS:
            raise Refused(f"{name} is too large a number")
        case float() if not math.isfinite(value):
            raise Refused(f"{name} is not a finite number")
        case list() | Mapping() if len(value) > MAX_LIST_LENGTH:
            raise Refused(f"{name} has more than {MAX_LIST_LENGTH:,} entries")
        case list():
            for each in value:
                check_value(each, name, depth + 1)
        case Mapping():
            for key, each in value.items():
                check_value(each, clean_text(str(key), "A field's name"), depth + 1)
