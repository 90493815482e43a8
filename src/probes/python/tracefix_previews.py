"""One line for a value that has no parts worth listing. Only the `repr` of known classes is ever called."""

from __future__ import annotations

import sys

from tracefix_static import base_named, inherited, is_a, name_of, own_dictionary, package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_TEXT = 300
_MODULE, _FUNCTION = type(sys), type(lambda: None)
_PLAIN_CLASSES = {
    "builtins": {"NoneType", "bool", "complex", "range", "ellipsis", "NotImplementedType"},
    "datetime": {"date", "timedelta", "timezone"},
    "decimal": {"Decimal"},
    "fractions": {"Fraction"},
    "ipaddress": {"IPv4Address", "IPv6Address", "IPv4Network", "IPv6Network"},
    "pandas": {"Timestamp", "Timedelta", "NaTType", "NAType"},
    "pathlib": {"PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath"},
    "re": {"Pattern"},
    "uuid": {"UUID"},
}


def _text(value: Any, kind: Any) -> str:
    size = kind.__len__(value)
    start = kind.__getitem__(value, slice(_LONGEST_TEXT))
    if size <= _LONGEST_TEXT:
        return repr(start)
    # A word is never cut in two: half of a secret would not be recognised as one.
    end = max(start.rfind(mark if kind is str else mark.encode()) for mark in " \n,")
    return f"{start[: end + 1]!r}… ({size} {'characters' if kind is str else 'bytes'})"


def preview_of_scalar(value: Any) -> str | None:
    kind = type(value)
    if name_of(kind) in _PLAIN_CLASSES.get(package_of(kind), ()):
        return repr(value)
    if base_named(value, "enum", "Enum"):
        name = own_dictionary(value).get("_name_")
        return f"{name_of(kind)}.{name if type(name) is str else '?'}"
    for text in (str, bytes, bytearray):
        if is_a(value, text):
            return _text(value, text)
    if is_a(value, int):
        bits = int.bit_length(value)
        return int.__repr__(value) if bits < 1000 else f"<int of {bits} bits>"
    if is_a(value, float):
        return float.__repr__(value)
    moment = base_named(value, "datetime", "datetime", "time")
    if moment:
        zone = moment.tzinfo.__get__(value)
        if zone is None or package_of(type(zone)) in ("datetime", "zoneinfo"):
            return f"{name_of(kind)}({moment.isoformat(value)})"
    if package_of(kind) == "numpy" and base_named(value, "numpy", "number", "bool", "bool_", "datetime64"):
        return str(value)
    return None


def preview_of_definition(value: Any) -> str | None:
    if is_a(value, _MODULE):
        name = own_dictionary(value).get("__name__")
        return f"<module {name if type(name) is str else '?'}>"
    if is_a(value, type):
        return f"<class {name_of(value)}>"
    if type(value) is _FUNCTION or type(value) is type(len):
        return f"<function {value.__name__}>"
    if package_of(type(value)) == "builtins" and name_of(type(value)) == "method":
        return preview_of_definition(value.__func__)
    if package_of(type(value)) in ("typing", "__future__"):
        return f"<{name_of(type(value))}>"
    return None


def message_of(error: BaseException) -> str:
    """Empty where only the program's own code could tell."""
    arguments = BaseException.__dict__["args"].__get__(error)
    owner = getattr(inherited(type(error), "__str__"), "__objclass__", None)
    if owner is None or any(preview_of_scalar(argument) is None for argument in arguments):
        return ""
    if any(package_of(type(argument)) != "builtins" for argument in arguments):
        return ""
    return str(error)[:2000]
