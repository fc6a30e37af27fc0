"""How a request proves who sent it."""

from collections.abc import Callable

from axes.utils import reset
from django.contrib.auth import login
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from accounts.models import User


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(  # type: ignore[override]
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponse:
        # htmx would follow a redirect and take the login page for a success.
        if "HX-Request" in request.headers:
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


def attempted_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """As the login form reads it, so that another spelling of a name earns no more tries."""
    typed = (credentials or {}).get("username") or request.POST.get("username", "")
    return User.normalize_username(typed.strip()).replace("\0", "")[:150]


def log_in(request: HttpRequest, user: User) -> None:
    """After a one-time link, which also ends a lock-out."""
    reset(username=user.username)
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def signed_in(request: HttpRequest) -> User:
    """The request's user, for views behind the login."""
    assert isinstance(request.user, User)
    return request.user
