"""Keep Python's garbage collector out of a big search's way. This changes only the speed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

MANY_OBJECTS = 100_000


@contextmanager
def garbage_collector_paused() -> Iterator[None]:
    """A Run keeps every node. Looking for garbage among them would double a big search's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            _count_new_objects_as_old()
            gc.enable()


def _count_new_objects_as_old() -> None:
    """Otherwise the collector would look through them all as soon as it is on again."""
    new_objects = gc.get_count()[0]
    if new_objects > MANY_OBJECTS and gc.get_freeze_count() == 0:
        gc.freeze()
        gc.unfreeze()  # which puts them in the oldest generation
