"""On a host: the cookie by which a browser finds its work again after a refresh.

A token in the address would travel with every copied link.
"""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_ui.server.home import DAY, named_home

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


def asks_for_a_page(request: HTTPConnection) -> bool:
    return request.scope["type"] == "http" and "text/html" in request.headers.get("accept", "")


def is_secure(request: HTTPConnection) -> bool:
    return bool(request.headers.get("x-forwarded-proto", request.scope["scheme"]) == "https")


def with_cookie(app: ASGIApp, request: HTTPConnection) -> ASGIApp:
    """Wrap `app` to give the browser a token. Where work is saved, each visit renews it."""
    cookie = f"{_COOKIE}={token_in(request.cookies) or new_token()}; Path=/; HttpOnly; SameSite=Lax"
    if home := named_home():
        cookie += f"; Max-Age={int(home.most_days * DAY)}"
    if is_secure(request):
        cookie += "; Secure"

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                # A shared cache must never hand one visitor's token to another.
                headers["cache-control"] = "no-store"
            await send(message)

        await app(scope, receive, send_with_cookie)

    return wrapped
