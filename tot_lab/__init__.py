"""Tree-of-Thoughts and the classical search beneath it.

__init__.pyi lists the public names. Each loads on first use, which keeps the import quick.
"""

from functools import cache
from importlib import import_module


@cache
def _module_of_each_name() -> dict[str, str]:
    import ast
    from importlib.resources import files

    listing = files(__name__).joinpath("__init__.pyi").read_text(encoding="utf-8")
    modules = {}
    for statement in ast.parse(listing).body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                modules[alias.name] = str(statement.module)
    return modules


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    modules = _module_of_each_name()
    if name not in modules:
        raise AttributeError(f"module 'tot_lab' has no attribute {name!r}")
    return getattr(import_module(modules[name]), name)


def __dir__() -> list[str]:
    return sorted(_module_of_each_name())
