"""Waitress stores a request's whole body before the app sees it, so it must ask who sends one."""

from functools import cached_property

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections
from django.http import HttpRequest, parse_cookie
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from annotation.administration.tokens import token_owner
from annotation.api.bodies import MAX_BODY_BYTES


class SignInFirst(Error):
    code = 401
    reason = "Unauthorized"


class WaryParser(HTTPRequestParser):
    error: Error | None

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        size = max(self.content_length, self.body_bytes_received)
        if size > MAX_BODY_BYTES and not self.error and not self.is_signed_in:
            self.error = SignInFirst("Sign in before sending a request this large.")
            self.completed = True
        return consumed

    @cached_property
    def is_signed_in(self) -> bool:
        close_old_connections()
        match self.headers.get("AUTHORIZATION", "").split():
            case [scheme, token] if scheme.lower() == "token":
                return bool(token_owner(token))
        cookies = parse_cookie(self.headers.get("COOKIE", ""))
        request = HttpRequest()
        request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
        return get_user(request).is_authenticated


def refuse_strangers_uploads() -> None:
    HTTPChannel.parser_class = WaryParser
