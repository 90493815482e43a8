"""Decides whether to stop at a line. debugpy allows one breakpoint a line, and forgets hits when another is set."""

from __future__ import annotations

import functools
import json
import operator
import os
from typing import Any, Callable

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "%": lambda hits, every: hits % every == 0,
}
_hits: dict[str, int] = {}
_complained: set[str] = set()
_log_descriptor = 2
_parse = functools.lru_cache(maxsize=None)(json.loads)


def install() -> None:
    # pytest redirects standard error itself, which would swallow what logpoints print.
    global _log_descriptor
    _log_descriptor = os.dup(2)


def _log(text: str) -> None:
    os.write(_log_descriptor, f"{text}\n".encode(errors="replace"))


def _shown(expression: str, names: dict[str, Any]) -> str:
    try:
        return str(eval(expression.strip(), names))[:2000]
    except Exception as error:
        return f"<{type(error).__name__}: {error}>"


def _belongs_to(owner: str, local_names: dict[str, Any]) -> bool:
    receiver = local_names.get("self", local_names.get("cls"))
    if receiver is None:
        return True
    return any(each.__name__ == owner for each in (receiver if isinstance(receiver, type) else type(receiver)).__mro__)


def _stops(trigger: dict[str, Any], names: dict[str, Any]) -> bool:
    key = trigger["id"]
    try:
        if trigger.get("condition") and not eval(trigger["condition"].strip(), names):
            return False
    except Exception as error:
        if key not in _complained:
            _complained.add(key)
            _log(f"The condition of {key} failed: {type(error).__name__}: {error}")
        return False
    _hits[key] = _hits.get(key, 0) + 1
    wanted = trigger.get("hitCondition")
    if wanted and not _COMPARISONS[wanted["operator"]](_hits[key], wanted["value"]):
        return False
    if "log" not in trigger:
        return True
    _log("".join(_shown(part, names) if place % 2 else part for place, part in enumerate(trigger["log"])))
    return False


def check(triggers: str, global_names: dict[str, Any], local_names: dict[str, Any]) -> bool:
    # One namespace, so that a comprehension in a condition sees the locals.
    names = {**global_names, **local_names}
    ours = [
        trigger
        for trigger in _parse(triggers)
        if ("files" not in trigger or os.path.realpath(global_names.get("__file__", "")) in trigger["files"])
        and ("owner" not in trigger or _belongs_to(trigger["owner"], local_names))
    ]
    return any([_stops(trigger, names) for trigger in ours])
