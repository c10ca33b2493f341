"""The cookie by which a browser finds its work again after a refresh.

A token in the address would travel with every copied link.
"""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "pca_workbench"


def new_token() -> str:
    return secrets.token_hex(32)


def token_in(cookies: Mapping[str, str]) -> str | None:
    token = cookies.get(_COOKIE)
    return token if isinstance(token, str) and re.fullmatch("[0-9a-f]{64}", token) else None


class VisitorCookie:
    """Middleware that gives a token to each browser that asks for a page without one."""

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if (
            not request
            or token_in(request.cookies)
            or "text/html" not in request.headers.get("accept", "")
        ):
            await self._app(scope, receive, send)
            return
        cookie = f"{_COOKIE}={new_token()}; Path=/; HttpOnly; SameSite=Lax"
        if request.headers.get("x-forwarded-proto", scope["scheme"]) == "https":
            cookie += "; Secure"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                # A shared cache must never hand one visitor's token to another.
                headers["cache-control"] = "no-store"
            await send(message)

        await self._app(scope, receive, send_with_cookie)
