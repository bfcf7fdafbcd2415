"""Settings for every test, the lessons and masters included."""

import os

import pytest

# The saved outputs are the simulator's, and no test may spend a developer's credit.
for name in (
    "TOT_LAB_MODEL",
    "TOT_LAB_BASE_URL",
    "TOT_LAB_CACHE",
    "TOT_LAB_REPLY_TOKENS",
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
):
    os.environ.pop(name, None)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests.")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item: pytest.Item) -> bool:
    """A notebook, a test that needs a browser, or one that is marked as slow."""
    if item.path.suffix == ".ipynb" or "browser" in getattr(item, "fixturenames", ()):
        return True
    return item.get_closest_marker("slow") is not None
