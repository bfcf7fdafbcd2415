"""A view with sliders. The browser works out what they show, so they need no kernel."""

import secrets
from collections.abc import Callable
from typing import Any

from tot_lab.views.svg import asset
from tot_lab.views.view import ScriptedView, browser_widget

Control = dict[str, Any]


def slider(label: str, value: float, low: float, high: float, step: float) -> Control:
    attributes = {"type": "range", "min": low, "max": high, "step": step}
    return {"label": label, "value": value, "input": attributes}


def tick_box(label: str, value: bool) -> Control:
    return {"label": label, "value": bool(value), "input": {"type": "checkbox"}}


class SliderView(ScriptedView):
    """Its `data` holds the "controls". While the kernel lives, the Python object follows them."""

    invitation = "Run this cell for the sliders."

    def follower(self) -> Callable[[list[Any]], None]:
        """A function that takes the values of the controls, and updates this object."""
        raise NotImplementedError

    def output(self, link: str = "") -> str:
        # This widget is never displayed, so the saved output holds no reference that could break.
        return super().output(self.widget().link)

    def widget(self) -> Any:
        data = self.data
        follow = self.follower()
        values = [control["value"] for control in data["controls"]]
        widget = browser_widget(
            self.script() + asset("link.js"),
            data=data,
            controls=data["controls"],
            link=secrets.token_hex(8),
            values=values,
            followed=values,  # tells the browser that Python is still there
        )

        def on_change(change: Any) -> None:
            follow(widget.values)
            widget.followed = widget.values

        widget.observe(on_change, "values")
        return widget
