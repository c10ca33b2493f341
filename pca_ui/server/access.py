"""Who gets in: the host's name, the page's origin, the owner's keys, and whose a download is."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pca_ui.server.internals import app_page, base_path, download_in, is_allowed_host, server_option
from pca_ui.server.owner import owner
from pca_ui.server.visitor import asks_for_a_page, token_in, with_cookie

_DOWNLOAD = re.compile(r"(?<!/static)/media/([^/.]+)")
# Streamlit's own hosting passes requests on to loopback. No stranger sets these names' addresses.
_STREAMLIT_HOSTING = ".streamlit.app"
_MOST_DOWNLOADS = 10_000
_UNKNOWN_HOST = (
    "PCA Workbench does not answer to this name. To serve it under this name, start it with "
    "--server.allowedHosts=NAME."
)


class AccessControl:
    """Middleware through which every request passes."""

    def __init__(self, app: ASGIApp):
        self._app = app
        # A visitor's token with the id of a file that was built for them, oldest first.
        self._downloads: dict[tuple[str | None, str], None] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app if scope["type"] == "lifespan" else self._route(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _route(self, request: HTTPConnection) -> ASGIApp:
        person, token = owner(), token_in(request.cookies)
        is_known = _is_our_name(request.headers.get("host", ""))
        is_admitted = person is None or person.admits(request)
        if request.scope["type"] == "websocket":
            may_connect = is_known and is_admitted and _is_our_origin(request)
            return self._noting_downloads(token) if may_connect else WebSocketClose(1008)
        if not is_known:
            return PlainTextResponse(_UNKNOWN_HOST, 403)
        if download := _DOWNLOAD.search(request.scope["path"]):
            is_admitted &= (token, download[1]) in self._downloads
        elif asks_for_a_page(request):
            if person:
                return person.page(request)
            is_first_page = request.scope["path"] == base_path()
            return with_cookie(HTMLResponse(app_page()) if is_first_page else self._app, request)
        return self._app if is_admitted else PlainTextResponse("This is not yours to see.", 403)

    def _noting_downloads(self, token: str | None) -> ASGIApp:
        async def connect(scope: Scope, receive: Receive, send: Send) -> None:
            async def note_and_send(message: Message) -> None:
                if download := _DOWNLOAD.search(download_in(message.get("bytes") or b"")):
                    self._downloads.pop((token, download[1]), None)
                    self._downloads[token, download[1]] = None
                    if len(self._downloads) > _MOST_DOWNLOADS:
                        del self._downloads[next(iter(self._downloads))]
                await send(message)

            await self._app(scope, receive, note_and_send)

        return connect


def _is_our_name(host: str) -> bool:
    """Any web page can point a name of its own at loopback, which is called DNS rebinding."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    if server_option("allowedHosts"):
        return is_allowed_host(host)
    is_for_the_network = not _is_loopback(server_option("address") or "")
    return is_for_the_network or _is_loopback(name) or name.endswith(_STREAMLIT_HOSTING)


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name.rstrip(".") == "localhost"


def _is_our_origin(request: HTTPConnection) -> bool:
    """Streamlit would take any port of localhost, and ask another host about the rest."""
    origin = request.headers.get("origin")
    return (
        origin is None
        or origin.partition("://")[2] == request.headers.get("host")
        or not server_option("enableCORS")
        or origin in server_option("corsAllowedOrigins")
    )
