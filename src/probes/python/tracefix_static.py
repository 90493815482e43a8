"""Reads objects without running any code of theirs: no `__repr__`, `__getattr__`, property or metaclass."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_OF_TYPES = type.__dict__
_GETSET = type(_OF_TYPES["__name__"])
_MEMBER = type(type(lambda: None).__dict__["__globals__"])


def bases_of(kind: type) -> tuple[type, ...]:
    bases: tuple[type, ...] = _OF_TYPES["__mro__"].__get__(kind)
    return bases


def members_of(kind: type) -> Mapping[str, Any]:
    members: Mapping[str, Any] = _OF_TYPES["__dict__"].__get__(kind)
    return members


def name_of(kind: type) -> str:
    return str(_OF_TYPES["__name__"].__get__(kind))


def package_of(kind: type) -> str:
    module = _OF_TYPES["__module__"].__get__(kind)
    return module.partition(".")[0] if type(module) is str else ""


def is_a(value: object, kind: type) -> bool:
    """Unlike `isinstance`, it does not ask the value for its `__class__`."""
    return any(base is kind for base in bases_of(type(value)))


def base_named(value: object, package: str, *names: str) -> Any:
    """The value's base class of one of these names, from a package that need not be imported. Else None."""
    found = (base for base in bases_of(type(value)) if name_of(base) in names and package_of(base) == package)
    return next(found, None)


def inherited(kind: type, name: str) -> Any:
    return next((members_of(base)[name] for base in bases_of(kind) if name in members_of(base)), None)


def own_dictionary(value: object) -> dict[Any, Any]:
    for base in bases_of(type(value)):
        descriptor: Any = members_of(base).get("__dict__")
        if type(descriptor) is _GETSET or type(descriptor) is _MEMBER:
            found = descriptor.__get__(value)
            return found if type(found) is dict else {}
    return {}


def fields_of(value: object, most: int) -> dict[str, object]:
    """What the instance itself stores, in its dictionary and its slots."""
    stored = zip(range(most), own_dictionary(value).items())
    fields = {name: field for _, (name, field) in stored if type(name) is str}
    for base in bases_of(type(value)):
        if "__slots__" not in members_of(base):
            continue
        for name, descriptor in members_of(base).items():
            if type(descriptor) is _MEMBER:
                try:
                    fields[name] = descriptor.__get__(value)
                except AttributeError:  # The slot is empty.
                    continue
    return {name: field for name, field in fields.items() if not name.startswith("__")}


def attributes_of(value: Any, most: int) -> list[str]:
    bases = bases_of(value if is_a(value, type) else type(value))
    owners = [own_dictionary(value), *map(members_of, bases)]
    names = (name for owner in owners for _, name in zip(range(most * 2), owner) if type(name) is str)
    return list(dict.fromkeys(name for name in names if not name.startswith("__")))
