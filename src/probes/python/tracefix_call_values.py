"""Values as JSON, and back again, in the form that verify/behaviour/values.ts describes."""

from __future__ import annotations

import sys

from tracefix_events import own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_PARTS, _MOST_DEPTH, _MOST_TEXT = 600, 8, 5000
_SEQUENCES: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
# Their values never change, and are told apart by how they print.
_PRINTABLE = {"datetime", "decimal", "fractions", "pathlib", "pathlib._local", "uuid"}
_CUT = {"type": "cut"}
# The latest value of each type and text. It stands in for what JSON cannot hold.
_samples: dict[tuple[str, str], Any] = {}


def _is_own(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ == "__main__" or bool(file and own_file(file))


def _label(value: Any) -> str | None:
    kind = type(value)
    if kind.__module__ in _PRINTABLE or kind in (bytes, range, complex):
        return repr(value)[:_MOST_TEXT]
    if type(kind).__module__ == "enum":
        return f"{kind.__name__}.{value.name}"
    if isinstance(value, type) or kind.__name__ in ("function", "builtin_function_or_method"):
        return str(value.__qualname__)
    return None


def to_json(value: Any, room: list[int] | None = None, depth: int = 0) -> Any:
    room = room or [_MOST_PARTS]
    room[0] -= 1
    kind = type(value)
    name = kind.__name__
    if room[0] < 0 or depth > _MOST_DEPTH or (kind is str and len(value) > _MOST_TEXT):
        return _CUT
    if value is None or kind in (bool, str) or (kind is int and abs(value) < 2**53):
        return value
    if kind in (int, float):
        return {"type": name, "text": repr(value)}
    if hasattr(kind, "__next__") and kind.__module__ in ("builtins", "itertools"):
        return {"type": "lazy"}
    label = _label(value)
    _samples[name, label or ""] = value
    if label is None and isinstance(value, (dict, list, tuple, set, frozenset)) and len(value) > room[0]:
        return _CUT
    if label is None and isinstance(value, (list, tuple, set, frozenset)):
        items = [to_json(item, room, depth + 1) for item in value]
        return {"type": name, "items": sorted(items, key=repr) if isinstance(value, (set, frozenset)) else items}
    if label is None and (isinstance(value, dict) or (_is_own(kind) and hasattr(value, "__dict__"))):
        pairs = list((value if isinstance(value, dict) else vars(value)).items())
        return {"type": name, "entries": [[to_json(part, room, depth + 1) for part in pair] for pair in pairs]}
    return {"type": name, "text": label or ""}


def from_json(value: Any) -> Any:
    """Raises KeyError for what this process has not seen the like of."""
    if not isinstance(value, dict):
        return value
    name = value["type"]
    if name in ("int", "float"):
        return (int if name == "int" else float)(value["text"])
    if "items" in value:
        kind: Any = _SEQUENCES.get(name) or type(_samples[name, ""])
        return getattr(kind, "_make", kind)(map(from_json, value["items"]))
    if "entries" not in value:
        return _samples[name, value["text"]]
    entries = {from_json(key): from_json(item) for key, item in value["entries"]}
    if name == "dict":
        return entries
    sample = _samples[name, ""]
    if isinstance(sample, dict):
        made = sample.copy()
        made.clear()
        made.update(entries)
    else:
        made = object.__new__(type(sample))
        vars(made).update(entries)
    return made
