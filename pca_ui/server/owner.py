"""On a person's own machine: only the account that started the app gets in.

The address carries a lasting secret from the user's own folder. A browser trades it for two keys
that last for this run. The cookie opens the page, but browsers send a cookie to every port of a
host. So the WebSocket, which carries the studies, takes a key that only our origin can read.
"""

import secrets
from dataclasses import dataclass, field
from functools import partial

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from pca_ui.server.home import Home
from pca_ui.server.internals import app_page, server_option
from pca_ui.server.locations import STATIC
from pca_ui.server.visitor import asks_for_a_page, is_secure

PARAMETER = "token"
_PAGE_HEADERS = {"cache-control": "no-store", "x-frame-options": "DENY"}
# A page that waits for a restart asks for these. They hold nothing.
_PUBLIC = ("/_stcore/health", "/_stcore/host-config")
_new_key = partial(secrets.token_hex, 32)


@dataclass(frozen=True)
class Owner:
    home: Home
    secret: str
    cookie: str = field(default_factory=_new_key)
    socket_key: str = field(default_factory=_new_key)

    def admits(self, request: HTTPConnection) -> bool:
        if request.scope["type"] == "websocket":
            return _same(request.query_params.get("key"), self.socket_key)
        is_public = request.url.path.endswith(_PUBLIC) and not asks_for_a_page(request)
        return is_public or _same(request.cookies.get(_cookie_name()), self.cookie)

    def page(self, request: HTTPConnection) -> Response:
        """Answer a request for a page: with the app, or with the way in."""
        given = request.query_params.get(PARAMETER)
        has_secret = _same(given, self.secret)
        if not (has_secret or (given is None and self.admits(request))):
            return HTMLResponse((STATIC / "locked.html").read_text("utf-8"), 403, _PAGE_HEADERS)
        script = (STATIC / "owner.js").read_text("utf-8")
        script = f"<script>({script})('{self.socket_key if has_secret else ''}')</script>"
        response = HTMLResponse(app_page().replace("<head>", f"<head>{script}"), 200, _PAGE_HEADERS)
        response.set_cookie(_cookie_name(), self.cookie, httponly=True, secure=is_secure(request))
        return response


_owner: Owner | None = None


def owner() -> Owner | None:
    """Return the one person whom this server is for. None where it is a host."""
    return _owner


def reserve_for(person: Owner) -> None:
    global _owner
    _owner = person


def _cookie_name() -> str:
    """Two servers on one machine share the browser's cookies."""
    return f"pca_workbench_{server_option('port')}"


def _same(given: str | None, wanted: str) -> bool:
    return secrets.compare_digest((given or "").encode(), wanted.encode())
