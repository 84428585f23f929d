"""API tokens. Only their hashes are stored, so a copy of the database opens nothing."""

import hashlib
import secrets

from django.utils import timezone
from rest_framework import authentication, exceptions

from annotation.models import User


def new_token(user: User) -> str:
    """The user's earlier token stops working."""
    token = secrets.token_hex(20)
    User.objects.filter(pk=user.pk).update(token_hash=_hash(token), token_made_at=timezone.now())
    return token


def revoke_token(user: User) -> None:
    user.token_hash, user.token_made_at = "", None
    user.save(update_fields=["token_hash", "token_made_at"])


def token_owner(token: str) -> User | None:
    return User.objects.filter(token_hash=_hash(token), is_active=True).first()


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := token_owner(key)):
            raise exceptions.AuthenticationFailed("This token is unknown, or was revoked.")
        return user, None


def _hash(token: str) -> str:
    # 160 random bits cannot be guessed, so the hash needs neither salt nor slowness.
    return hashlib.sha256(token.encode()).hexdigest()
