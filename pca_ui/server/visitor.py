"""The cookie by which a browser finds its work again after a refresh.

A token in the address would travel with every copied link.
"""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_ui.server.home import find_home

_COOKIE = "pca_workbench"
# Tokens start with it, so that a visitor from before a restart can be told of that.
_THIS_RUN = secrets.token_hex(4)


def new_token() -> str:
    return _THIS_RUN + secrets.token_hex(32)


def is_from_an_earlier_run(token: str) -> bool:
    return not token.startswith(_THIS_RUN)


def token_in(cookies: Mapping[str, str]) -> str | None:
    token = cookies.get(_COOKIE)
    return token if isinstance(token, str) and re.fullmatch("[0-9a-f]{64,72}", token) else None


class VisitorCookie:
    """Middleware that gives a token to each browser that asks for a page without one.

    Where work is saved, the cookie outlasts the browser, and each visit renews it.
    """

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if not request or "text/html" not in request.headers.get("accept", ""):
            await self._app(scope, receive, send)
            return
        token = token_in(request.cookies) or new_token()
        cookie = f"{_COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax"
        if home := find_home():
            cookie += f"; Max-Age={int(home.most_days * 24 * 3600)}"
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
