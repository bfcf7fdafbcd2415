"""Read files, and turn values that JSON lacks into JSON and back."""

import json
import math
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from tot_lab.errors import BadInput

_TYPES = {"fraction": Fraction, "float": float, "tuple": tuple, "frozenset": frozenset}


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from None


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path} is cut off or is not JSON "
            f"(it breaks at line {error.lineno}, column {error.colno}). "
            "Save or download it again."
        ) from None


def encode(value: Any) -> Any:
    """`decode` restores tuples, frozensets, fractions and infinity. Other objects become text."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction):
        return {"fraction": str(value)}
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, frozenset):
        return {"frozenset": sorted((encode(item) for item in value), key=str)}
    return str(value)


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if isinstance(value, dict):
        [(kind, content)] = value.items()  # it has exactly one entry
        return _TYPES[kind](decode(content))
    return value
