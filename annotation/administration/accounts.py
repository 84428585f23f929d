"""People, their roles and the projects they belong to."""

import secrets
from collections.abc import Sequence

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.administration.tokens import revoke_token
from annotation.errors import Refused
from annotation.models import Project, Role, User
from annotation.storage.database import validate


def generate_password() -> str:
    return "-".join(secrets.token_hex(3) for _ in range(4))


def get_user(username: str) -> User:
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise Refused(f"There is no account '{username}'.") from None


def add_user(
    username: str, role: str, password: str | None = None, projects: Sequence[Project] = ()
) -> User:
    """With no password, the person gets in through a `password_link`."""
    user = User(username=username, role=role)
    validate(user, exclude=["password"])
    if password is None:
        user.set_unusable_password()
    else:
        _hash_password(user, password)
    with transaction.atomic():
        user.save()
        user.projects.set(projects)
    return user


@transaction.atomic
def change_user(
    user: User,
    role: str | None = None,
    projects: Sequence[Project] | None = None,
    is_active: bool | None = None,
) -> User:
    had_admin = _admins().exists()
    if role is not None and role != user.role:
        user.role, user.is_superuser = role, False
    if is_active is not None:
        user.is_active = is_active
    user.save(update_fields=["role", "is_superuser", "is_active"])
    if had_admin and not _admins().exists():
        raise Refused(f"{user.username} is the only admin. Make someone else an admin first.")
    if projects is not None:
        user.projects.set(projects)
    if not user.is_active:  # or they would work again once the account does
        revoke_token(user)
        _end_sessions(user)
    # What they can no longer review goes back to the others at once.
    reachable = user.reachable_projects() if user.is_active else Project.objects.none()
    user.leases.exclude(project__in=reachable).delete()
    return user


def password_link(user: User) -> str:
    """The path of a page where the user chooses a password. It works once."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[user_id, default_token_generator.make_token(user)])


def set_password(user: User, password: str) -> None:
    """Their sessions, API token and password links stop working."""
    _hash_password(user, password)
    user.save(update_fields=["password", "token_hash", "token_made_at"])


def create_first_admin() -> tuple[str, str] | None:
    """The name and password of a new admin, unless there is an admin already."""
    if _admins().exists():
        return None
    taken = User.objects.filter(username="admin").exists()
    username = f"admin-{secrets.token_hex(2)}" if taken else "admin"
    password = generate_password()
    add_user(username, Role.ADMIN, password)
    return username, password


def _admins() -> QuerySet[User]:
    return User.objects.filter(Q(role=Role.ADMIN) | Q(is_superuser=True), is_active=True)


def _end_sessions(user: User) -> None:
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def _hash_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.set_password(password)
