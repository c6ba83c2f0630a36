"""Carries a slider's request from the browser to the program, and the new page back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from .._errors import Error
from .figure import scripts


class Sliders(anywidget.AnyWidget):
    """resources/page/widget.js is its other half."""

    _esm = scripts()[1]
    page = traitlets.Unicode().tag(sync=True)

    def __init__(self, page: str, rerun: Callable[[dict[str, Any]], str]) -> None:
        super().__init__(page=page)
        self._rerun = rerun
        self.on_msg(self._answer)

    def view(self) -> dict[str, Any]:
        """Its part of a cell's output."""
        bundle: dict[str, Any] = (self._repr_mimebundle_() or [{}])[0]
        return bundle

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        reply = {"error": "it was interrupted"}
        try:
            reply = {"page": self._rerun(request)}
        except Error as error:
            reply = {"error": str(error)}
        finally:  # The browser sends no other request until it has a reply.
            self.send({"request": request, **reply})
