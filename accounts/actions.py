"""Writes to accounts."""

from django.db import transaction
from django.urls import reverse

from accounts.models import ApiToken, PasswordLink, User


def has_owner() -> bool:
    return User.objects.filter(is_superuser=True).exists()


@transaction.atomic
def issue_password_link(*, user: User | None) -> str:
    """The path of a new one-time link, which replaces earlier ones."""
    PasswordLink.objects.filter(user=user).delete()
    return reverse("welcome", args=[PasswordLink.issue(user=user)])


def find_or_create_user(*, name: str) -> User:
    name = User.normalize_username(name.strip())
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


@transaction.atomic
def replace_tokens(*, user: User) -> str:
    user.api_tokens.all().delete()
    return ApiToken.issue(user=user)
