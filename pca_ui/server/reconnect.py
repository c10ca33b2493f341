"""Make a page draw itself again when its connection comes back.

Streamlit forgets a session two minutes after its connection drops, and gives a returning browser
a new one. An idle page does not run again, so it never learns of that: its downloads and uploads
still name the old session, and its next change is lost. A page with a timer does run again, so
every page gets a timer that is too slow to matter.
"""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_ui.server.internals import ends_a_run, timer_message

# A browser's timer holds at most 24.8 days.
_TIMER_SECONDS = 24 * 86_400


class RedrawOnReconnect:
    """Middleware that sets the timer after each run, because the start of a run clears it."""

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_timer(message: Message) -> None:
            await send(message)
            if message["type"] == "websocket.send" and ends_a_run(message.get("bytes") or b""):
                await send({"type": "websocket.send", "bytes": timer_message(_TIMER_SECONDS)})

        await self._app(scope, receive, send_with_timer if scope["type"] == "websocket" else send)
