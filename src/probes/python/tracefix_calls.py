"""Records the calls of the functions that Tracefix has marked in the copy, and replays given calls at exit."""

from __future__ import annotations

import atexit
import builtins
import io
import os
import sys
import time

from tracefix_call_values import from_json, to_json
from tracefix_events import COPY, REPORTS, getpid, is_among_first, report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_CALLS, _MOST_ERRORS, _MOST_ITEMS = 40, 10, 100
_CALL_SECONDS, _REPLAY_SECONDS = 0.25, 1.0
_GENERATOR, _COROUTINE = 0x20, 0x80
# A made-up argument must not choose a process, a program or a file to remove.
_EFFECTS = {"os.kill", "os.killpg", "os.system", "os.exec", "os.fork", "os.posix_spawn", "subprocess.Popen"}
_EFFECTS |= {"os.remove", "os.rmdir", "os.rename", "shutil.rmtree", "socket.connect"}
_now, _environ = time.monotonic, os.environ
# When it is set, only the calls of this test are recorded.
_TEST = _environ.get("TRACEFIX_CALLS_TEST")
_functions: dict[str, Any] = {}
_active: set[str] = set()
_reached: set[int] = set()
_steps: set[int] = set()
_is_replaying = False


class _Stopped(BaseException):
    """A replayed call took too long, or reached for something real."""


def _report(**event: object) -> None:
    report(f"calls-{getpid()}.jsonl", **event)


def _snapshot(values: list[Any]) -> list[Any]:
    try:
        return [to_json(value) for value in values]
    except Exception:  # A fault of the probe must not become the program's.
        return [{"type": "cut"} for _ in values]


def _outcome(values: list[Any], result: object, error: BaseException | None) -> dict[str, object]:
    if error is not None:
        return {"error": type(error).__name__, "args": _snapshot(values)}
    return {"result": _snapshot([result])[0], "args": _snapshot(values)}


def reach(step: int) -> None:
    _steps.add(step)
    if step not in _reached and not _is_replaying:
        _reached.add(step)
        _report(reached=step)


class _Call:
    def __init__(self, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> None:
        self.name, self.keywords, self.values = name, list(named), [*args, *named.values()]
        self.result: object = None
        is_in_test = not _TEST or _environ.get("TRACEFIX_SPECTRUM_TEST") == _TEST
        self.is_outermost = is_in_test and not _is_replaying and name not in _active
        self.args = _snapshot(self.values) if self.is_outermost and is_among_first(_MOST_CALLS, name) else None

    def __enter__(self) -> _Call:
        if self.is_outermost:
            _active.add(self.name)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if not self.is_outermost:
            return
        _active.discard(self.name)
        if self.args is None and error is not None and is_among_first(_MOST_ERRORS, (self.name, "errors")):
            self.args = _snapshot(self.values)
        if self.args is not None:
            call = {"id": self.name, "args": self.args, "keywords": self.keywords}
            _report(call=call, outcome=_outcome(self.values, self.result, error))


def watch(name: str) -> Callable[[Any], Any]:
    """A decorator. Frameworks look at a function's kind and signature, so both are kept."""

    def decorate(function: Any) -> Any:
        def plain(*args: Any, **named: Any) -> Any:
            with _Call(name, args, named) as call:
                call.result = function(*args, **named)
                return call.result

        async def awaited(*args: Any, **named: Any) -> Any:
            with _Call(name, args, named) as call:
                call.result = await function(*args, **named)
                return call.result

        def generated(*args: Any, **named: Any) -> Any:
            with _Call(name, args, named) as call:
                call.result = items = function(*args, **named)
                return (yield from items)

        flags = function.__code__.co_flags
        wrapper = awaited if flags & _COROUTINE else generated if flags & _GENERATOR else plain
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__"):
            setattr(wrapper, attribute, getattr(function, attribute))
        vars(wrapper)["__wrapped__"] = _functions[name] = function
        return wrapper

    return decorate


def _stop(*_: object) -> None:
    raise _Stopped


def _refuse_effects(event: str, _arguments: object) -> None:
    if event in _EFFECTS and _is_replaying:
        raise _Stopped


def _settle(result: Any) -> Any:
    if type(result).__name__ == "coroutine":
        return __import__("asyncio").run(result)
    if to_json(result) == {"type": "lazy"}:
        return [item for _, item in zip(range(_MOST_ITEMS), result)]
    return result


def _replay_once(call: Any, set_alarm: Callable[[float], object]) -> dict[str, object]:
    values = [from_json(value) for value in call["args"]]
    split = len(values) - len(call["keywords"])
    result, error = None, None
    sys.stdout = printed = io.StringIO()
    _steps.clear()
    set_alarm(_CALL_SECONDS)
    try:
        result = _settle(_functions[call["id"]](*values[:split], **dict(zip(call["keywords"], values[split:]))))
    except OSError:  # It tells of the files that earlier calls have left, and not of the code.
        raise
    except (Exception, SystemExit) as raised:
        error = raised
    finally:
        set_alarm(0)
    return {**_outcome(values, result, error), "printed": printed.getvalue()[:2000], "steps": sorted(_steps)}


def _alarm() -> Callable[[float], object]:
    """Windows has no timer signal. There the run's own time limit ends a call that hangs."""
    signal = __import__("_signal")
    if not hasattr(signal, "setitimer"):
        return lambda _seconds: None
    signal.signal(signal.SIGALRM, _stop)
    return lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)


def _load(file: str, set_alarm: Callable[[float], object]) -> None:
    """Imports a caller's module that the run had no use for."""
    path = os.path.normpath(os.path.join(COPY, file))
    folders = [folder for folder in map(os.path.abspath, sys.path) if path.startswith(folder + os.sep)]
    sys.stdout = io.StringIO()
    set_alarm(_REPLAY_SECONDS)
    try:
        __import__(os.path.relpath(path, max(folders, key=len))[: -len(".py")].replace(os.sep, "."))
    finally:
        set_alarm(0)


def _replay() -> None:
    global _is_replaying
    if not _functions:
        return
    with open(os.path.join(REPORTS, os.pardir, "calls.json"), encoding="utf-8") as file:
        # Tracefix wrote it, and the project may have a `json.py` of its own.
        calls = eval(file.read(), {"null": None, "true": True, "false": False})
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stderr = io.StringIO(), io.StringIO()
    sys.addaudithook(_refuse_effects)
    _is_replaying = True
    set_alarm, deadline = _alarm(), _now() + _REPLAY_SECONDS
    loaded = {name.partition("#")[0] for name in _functions}
    for index, call in sorted(enumerate(calls), key=lambda each: each[1]["id"] not in _functions):
        try:
            module = call["id"].partition("#")[0]
            if module not in loaded and _now() < deadline:
                loaded.add(module)
                _load(module, set_alarm)
            if call["id"] in _functions and _now() < deadline:
                # Twice, to tell a result from chance and from state that the call leaves behind.
                _report(replayed=index, outcomes=[_replay_once(call, set_alarm) for _ in range(2)])
        except BaseException:  # It could not be made, which proves nothing.
            continue
    _is_replaying = False
    sys.stdin, sys.stdout, sys.stderr = streams


def install() -> None:
    vars(builtins)["__tracefix__"] = sys.modules[__name__]
    atexit.register(_replay)
