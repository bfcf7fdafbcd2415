"""A state's board, as a grid of squares."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from tot_lab.views.svg import add, canvas

SQUARE = 28


def draw_board(rows: Sequence[str]) -> Element:
    drawing = canvas(SQUARE * max(map(len, rows)), SQUARE * len(rows))
    in_words = ", ".join(row.replace(" ", "_") for row in rows)
    drawing.set("aria-label", f"The board: {in_words}")
    for y, row in enumerate(rows):
        for x, character in enumerate(row):
            place = f"translate({x * SQUARE} {y * SQUARE})"
            square = add(drawing, "g", "tl-square", transform=place)
            add(square, "rect", width=SQUARE, height=SQUARE)
            add(square, "text", "", character, x=SQUARE / 2, y=SQUARE / 2 + 6)
    return drawing
