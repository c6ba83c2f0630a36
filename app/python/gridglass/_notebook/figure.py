"""The figure of a run in a notebook's cell. The program draws it, and the page's player shows it."""

from __future__ import annotations

import base64
import functools
import html
import importlib.util
import json
import uuid
from typing import TYPE_CHECKING, Any

from .. import _server
from .._errors import Error

if TYPE_CHECKING:
    from .._run import Run

# The player's shadow tree hides the picture, which therefore shows only where no script runs.
_HTML = """<div id="{id}">{still}</div>
<script>
(() => {{
{player}
const host = [...document.querySelectorAll("[id='{id}']")].find((it) => !it.shadowRoot);
if (host) play(host, {page}, true);
}})();
</script>"""


@functools.cache
def scripts() -> tuple[str, str]:
    """The player's script, and the same as a module for anywidget."""
    player, module = _server.connection().ask("player").payloads
    return player.decode(), module.decode()


class Figure:
    """Shows a run as a widget with sliders, as HTML with a script, or as a PNG: the first that the viewer can."""

    def __init__(self, run: Run, view: str | None, launch: int | None, sliders: bool) -> None:
        if launch is not None and launch < 0:
            raise Error(f"there is no launch {launch}: they are counted from 0")
        self._run, self._launch, self._wants_sliders = run, launch, sliders
        views = [name.strip() for name in view.split(",")] if view else []
        page, self.png = run._ask("page", views=views, launch=launch).payloads
        self._page = page.decode()

    def _rerun(self, request: dict[str, Any]) -> str:
        fields = {name: request[name] for name in ("moved", "isNarrow", "isDraft")}
        return self._run._ask("page", views=[request["view"]], launch=self._launch, **fields).payloads[0].decode()

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        png = base64.b64encode(self.png).decode()
        still = f"<pre>{html.escape(str(self._run))}</pre>"
        if png:
            still = f'<img alt="{html.escape(repr(self._run))}" src="data:image/png;base64,{png}">'
        bundle: dict[str, Any] = {
            "text/plain": repr(self._run),
            "text/html": _HTML.format(
                id=f"gridglass-{uuid.uuid4()}", still=still, player=scripts()[0], page=self._page
            ),
        }
        if png:
            bundle["image/png"] = png
        if self._wants_sliders and importlib.util.find_spec("anywidget") and json.loads(self._page)["sliders"]:
            from .widget import Sliders

            bundle = {**Sliders(self._page, self._rerun).view(), **bundle}
        return bundle

    def __repr__(self) -> str:
        return repr(self._run)
