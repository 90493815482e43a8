"""The user's frames of an exception, with their variables. A traceback keeps both alive."""

from __future__ import annotations

import sys

from tracefix_describe import describe
from tracefix_events import own_file
from tracefix_previews import message_of, preview_of_definition
from tracefix_static import base_named, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from tracefix_describe import Node, Parts

_INNER_FRAMES, _OUTER_FRAMES = 15, 5
_MOST_VARIABLES = 60
_MOST_CAUSES = 5
_IS_FUNCTION = 1  # inspect.CO_OPTIMIZED
_OWN_REFERENCES = 3  # The frame's, the probe's and that of the call which counts. A fourth is the program's.


def _field(error: BaseException, name: str) -> Any:
    return BaseException.__dict__[name].__get__(error)


def user_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Outermost first. The middle of a deep recursion is left out."""
    frames = []
    entry = _field(error, "__traceback__")
    while entry is not None:
        if own_file(entry.tb_frame.f_code.co_filename):
            frames.append((entry.tb_frame, entry.tb_lineno or 1))
        entry = entry.tb_next
    return frames[:_OUTER_FRAMES] + frames[_OUTER_FRAMES:][-_INNER_FRAMES:]


def _variables(frame: FrameType) -> Parts:
    code, scope = frame.f_code, frame.f_locals
    if name_of(type(scope)) not in ("dict", "FrameLocalsProxy"):  # A metaclass may supply a mapping of its own.
        scope = {}
    names = [name for name in dict.fromkeys([*code.co_varnames, *scope]) if type(name) is str and name in scope]
    # pytest's rewritten assertions and comprehensions have variables that are not identifiers.
    own: Parts = [({"name": name}, scope[name]) for name in names if name.isidentifier() and name[:2] != "__"]
    outer: Parts = [
        ({"name": name, "outer": True}, frame.f_globals[name])
        for name in code.co_names
        if name not in scope and name in frame.f_globals and name.isidentifier() and name[:2] != "__"
    ]
    # Before 3.13 a function's `f_locals` is a copy, which would keep alive what the program goes on to drop.
    if code.co_flags & _IS_FUNCTION and type(scope) is dict and sys.getrefcount(scope) <= _OWN_REFERENCES:
        for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
            scope.pop(name, None)
    if len(own) > _MOST_VARIABLES:
        data = [variable for variable in own if preview_of_definition(variable[1]) is None]
        definitions = [variable for variable in own if preview_of_definition(variable[1]) is not None]
        half = _MOST_VARIABLES // 2
        own = data[:half] + data[half:][-_MOST_VARIABLES:] + definitions[:half]
    return own + outer[:_MOST_VARIABLES]


def _one(error: BaseException) -> Node:
    frames = user_frames(error)
    return {
        "type": name_of(type(error)),
        "message": message_of(error),
        "frames": [
            {
                "file": own_file(frame.f_code.co_filename),
                "line": line,
                "function": frame.f_code.co_name,
                "variables": describe(_variables(frame), index == len(frames) - 1),
            }
            for index, (frame, line) in enumerate(frames)
        ],
    }


def chain_of(error: BaseException) -> list[BaseException]:
    """The error, then its causes and the members of a group, outermost first."""
    chain = [error]
    for link in chain:
        cause = _field(link, "__cause__")
        # `raise … from None` hides a context from the traceback, but its values still explain the failure.
        linked = [cause if cause is not None else _field(link, "__context__")]
        group = base_named(link, "builtins", "BaseExceptionGroup")
        for other in [*(group.exceptions.__get__(link) if group else ()), *linked]:
            if other is not None and len(chain) <= _MOST_CAUSES and all(other is not seen for seen in chain):
                chain.append(other)
    return chain


def snapshot(error: BaseException) -> Node:
    first, *causes = map(_one, chain_of(error))
    return {**first, "causes": causes}
