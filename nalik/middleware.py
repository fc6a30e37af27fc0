"""What holds for every response."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.errors import InputError

# Inline styles are allowed for the API docs; inline scripts nowhere.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_STATUSES = {InputError: 400, PermissionDenied: 403, Http404: 404}


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response


class RefusalPages(MiddlewareMixin):
    """Show why a view refused, where no form is there to show it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if status := _STATUSES.get(type(error)):
            return render(request, "refused.html", {"reason": str(error)}, status=status)
        return None


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    refusal = ParseError(str(error)) if isinstance(error, InputError) else error
    return exception_handler(refusal, context)
