"""Turns variables into bounded trees. The format is read by src/run/values/snapshots.ts."""

from __future__ import annotations

import os

from tracefix_previews import preview_of_definition, preview_of_scalar
from tracefix_static import attributes_of, base_named, fields_of, inherited, is_a, name_of, own_dictionary, package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Node = dict[str, Any]
    Parts = list[tuple[Node, object]]

_DEEPEST = 4
_MOST_CHILDREN = 50
_MOST_NAMES = 1000


def _first(items: Iterable[Any], most: int) -> list[Any]:
    return [item for _, item in zip(range(most), items)]


def _set_names(node: Node, field: str, names: list[str]) -> None:
    node[field] = [name for name in names[:_MOST_NAMES] if len(name) <= 200]
    if len(node[field]) < len(names):
        node["cut"] = True


def _literal(key: object) -> str:
    if type(key) is tuple:
        return "(" + ", ".join(preview_of_scalar(part) or "…" for part in key[:8]) + ")"
    return preview_of_scalar(key) or preview_of_definition(key) or f"<{name_of(type(key))}>"


def _mapping(node: Node, size: int, items: Iterable[tuple[Any, object]]) -> Parts:
    pairs = _first(items, _MOST_NAMES + 1)
    node.update(kind="mapping", size=size, cut=size > _MOST_NAMES)
    _set_names(node, "keys", [key for key, _ in pairs if type(key) is str])
    return [
        ({"name": key if type(key) is str and len(key) <= 200 else _literal(key), "key": _literal(key)}, item)
        for key, item in pairs[:_MOST_CHILDREN]
    ]


def _table(node: Node, value: Any) -> Parts | None:
    """Arrays and data frames give their shape, columns and types, and none of their rows."""
    is_exact = package_of(type(value)) in ("pandas", "polars", "torch")
    array = base_named(value, "numpy", "ndarray")
    columns: Iterable[object] | None = None
    dtypes: list[str] = []
    if array:
        shape, dtype = array.shape.__get__(value), array.dtype.__get__(value)
        node["type"] += f"[{dtype.name}]"
        columns = dtype.names
    elif base_named(value, "pandas", "DataFrame", "Series"):
        axes = own_dictionary(value)["_mgr"].axes
        shape = [len(axis) for axis in reversed(axes)]
        if len(axes) == 2:
            columns = axes[0][: _MOST_NAMES + 1]
            dtypes = [str(dtype.name) for dtype in own_dictionary(value)["_mgr"].get_dtypes()[:_MOST_NAMES]]
        else:
            node["type"] += f"[{own_dictionary(value)['_mgr'].dtype.name}]"
            _set_names(node, "keys", [key for key in axes[0][: _MOST_NAMES + 1] if type(key) is str])
    elif is_exact and name_of(type(value)) in ("DataFrame", "Tensor"):
        shape, columns = value.shape, getattr(value, "columns", None)
    else:
        return None
    node.update(kind="table", shape=[int(length) for length in shape])
    if columns is not None:
        _set_names(node, "columns", [name if type(name) is str else _literal(name) for name in columns])
        if dtypes and len(dtypes) == len(node["columns"]):
            node["dtypes"] = dtypes
    return []


def _parts(node: Node, value: Any) -> Parts:
    if value is os.environ:  # Its names can explain a failure. Its values are too often secrets.
        _mapping(node, len(value), ((name, None) for name in value))
        return []
    stored: Any = (
        own_dictionary(value).get("data") if base_named(value, "collections", "UserDict", "UserList") else value
    )
    if is_a(stored, dict):
        return _mapping(node, dict.__len__(stored), dict.items(stored))
    row = base_named(value, "sqlite3", "Row")
    if row:
        return _mapping(node, row.__len__(value), zip(row.keys(value), row.__iter__(value)))
    sequence = base_named(stored, "builtins", "list", "tuple", "set", "frozenset")
    sequence = sequence or base_named(value, "collections", "deque") or base_named(value, "array", "array")
    if sequence:
        items, size = _first(sequence.__iter__(stored), _MOST_CHILDREN), sequence.__len__(stored)
        names = inherited(type(value), "_fields")
        if type(names) is tuple and all(type(name) is str for name in names):
            node.update(kind="object", size=size)
            return [({"name": name}, item) for name, item in zip(names, items)]
        node.update(kind="sequence", size=size, cut=size > len(items))
        return [({"name": str(index)}, item) for index, item in enumerate(items)]
    table = _table(node, value)
    if table is not None:
        return table
    fields = fields_of(value, _MOST_NAMES)
    if is_a(value, BaseException):
        fields = {"args": BaseException.__dict__["args"].__get__(value), **fields}
    if base_named(value, "unittest", "TestCase"):
        fields = {name: field for name, field in fields.items() if not name.startswith("_")}
    node.update(kind="object", size=len(fields))
    public_first = sorted(fields.items(), key=lambda field: field[0].startswith("_"))
    return [({"name": name}, field) for name, field in public_first[:_MOST_CHILDREN]]


def _fill(node: Node, value: object, ancestors: tuple[int, ...], is_innermost: bool) -> Parts:
    node["type"] = name_of(type(value))
    scalar, definition = preview_of_scalar(value), preview_of_definition(value)
    parts: Parts = []
    if scalar is not None:
        node["preview"] = scalar
    elif definition is not None:
        node.update(kind="definition", preview=definition)
    elif id(value) in ancestors:
        node.update(preview="<cycle>", cut=True)
    else:
        parts = _parts(node, value)
    if node.get("kind") == "object" or (is_innermost and len(ancestors) < 2):
        _set_names(node, "attributes", attributes_of(value, _MOST_NAMES))
    return parts


def describe(variables: Parts, is_innermost: bool) -> list[Node]:
    """Fills in each variable's node, level by level, so that one large value leaves room for the others."""
    room = 800 if is_innermost else 200
    queue: list[tuple[Node, object, tuple[int, ...]]] = [(node, value, ()) for node, value in variables]
    for node, value, ancestors in queue:
        try:
            parts = _fill(node, value, ancestors, is_innermost)
        except Exception:  # Half built, or changed by another thread.
            node.update(preview="<unreadable>", cut=True)
            node.pop("kind", None)
            continue
        most = _MOST_CHILDREN if node.get("kind") != "sequence" or not ancestors else 10
        kept = parts[: min(most, room)] if len(ancestors) < _DEEPEST else []
        room -= len(kept)
        if len(kept) < len(parts) and node["kind"] == "sequence":
            node["cut"] = True
        if kept:
            node["children"] = [child for child, _ in kept]
            queue.extend((child, part, (*ancestors, id(value))) for child, part in kept)
    return [node for node, _ in variables]
