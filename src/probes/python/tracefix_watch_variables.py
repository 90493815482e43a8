"""Reads a running frame's variables without calling any of the user's code."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_MOST_VARIABLES = 60
_LONGEST_TEXT = 60
_CODE = {"module", "function", "builtin_function_or_method", "method", "_Feature"}


def _brief(value: Any) -> str:
    kind = type(value)
    if value is None or kind in (bool, float) or (kind is int and value.bit_length() < 200):
        return repr(value)
    if kind in (str, bytes) and len(value) <= _LONGEST_TEXT:
        return repr(value)
    # Long text is never cut, since half of a secret would not be recognised as one.
    if kind in (str, bytes, int):
        return f"<{kind.__name__} #{hash(value) & 0xFFFFFF:x}>"
    if kind is tuple and len(value) <= 4 and not any(type(item) is tuple for item in value):
        return "(" + ", ".join(map(_brief, value)) + ")"
    return f"<{kind.__name__} #{id(value) >> 4 & 0xFFFFFF:x}>"


def _describe(value: Any) -> dict[str, object]:
    kind = type(value)
    if kind in (int, float, bool) and abs(value) < 1e300:
        return {"text": _brief(value), "number": float(value)}
    if kind in (str, bytes):
        return {"text": _brief(value), "size": len(value)}
    deque = getattr(sys.modules.get("_collections"), "deque", list)
    base: Any = next((base for base in (list, tuple, deque, dict, set, bytearray) if issubclass(kind, base)), None)
    if base is None:
        return {"text": _brief(value)}
    size = base.__len__(value)
    ends = [0, 1, 2, -1] if size > 4 else range(size)
    items = [] if base in (dict, set) else [_brief(base.__getitem__(value, index)) for index in ends]
    if size > 4 and items:
        items.insert(3, "...")
    return {"text": f"{kind.__name__}({size})" + (f" [{', '.join(items)}]" if items else ""), "size": size}


def _attributes(value: object) -> list[tuple[str, object]]:
    kind = type(value)
    slots = [(name, slot) for name, slot in list(vars(kind).items()) if type(slot).__name__ == "member_descriptor"]
    try:
        if kind.__module__ != "builtins" and "__slots__" in vars(kind):
            return [(name, slot.__get__(value)) for name, slot in slots]
        holder = next(vars(base)["__dict__"] for base in kind.__mro__ if "__dict__" in vars(base))
        return list(holder.__get__(value).items()) if type(holder).__name__ == "getset_descriptor" else []
    except (AttributeError, StopIteration):
        return []


def _is_data(name: object, value: object) -> bool:
    is_code = type(value).__name__ in _CODE or issubclass(type(value), type)
    return isinstance(name, str) and not name.startswith(("__", ".", "@")) and not is_code


def read_variables(frame: FrameType) -> dict[str, object]:
    """Locals, the globals that the code names, and one level of their attributes, as `name.attribute`."""
    shared = frame.f_globals
    named = {name: shared[name] for name in frame.f_code.co_names if name in shared}
    is_function = frame.f_code.co_flags & 1
    own = {**named, **dict(frame.f_locals)} if is_function else named
    values = [(name, value) for name, value in own.items() if _is_data(name, value)][-_MOST_VARIABLES:]
    for name, value in values[:]:
        members = list(value.items()) if type(value) is dict and len(value) <= 12 else _attributes(value)[:20]
        values += [(f"{name}.{key}", item) for key, item in members if _is_data(key, item)]
    variables: dict[str, object] = {}
    for name, value in values[: 2 * _MOST_VARIABLES]:
        try:
            variables[name] = _describe(value)
        except IndexError:
            continue  # The program shortened it meanwhile.
    return variables
