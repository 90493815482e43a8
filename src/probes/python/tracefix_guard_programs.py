"""Starts only the programs that a guard can hold, and keeps the guards in their environment."""

from __future__ import annotations

import errno
import os
import sys

from tracefix_audit import guard
from tracefix_guard import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PROBES = os.path.dirname(__file__)
_NODE_PROBES = os.path.join(os.path.dirname(_PROBES), "node")
_PRELOAD = os.path.join(_NODE_PROBES, "preload.cjs").replace("\\", "/")
_CHECKER = [os.environ["TRACEFIX_GUARD_NODE"], os.path.join(_NODE_PROBES, "guards", "check-program.cjs")]
_KEPT = ("PYTHONDONTWRITEBYTECODE", "TMPDIR", "TMP", "TEMP")
_OURS = {name: value for name, value in os.environ.items() if name in _KEPT or name.startswith("TRACEFIX_")}
_CHECKER_ENV = {"ELECTRON_RUN_AS_NODE": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
_answers: dict[str, list[dict[str, str]]] = {}


def _keep_guards(env: Any) -> None:
    for name, value in _OURS.items():
        env.setdefault(name, value)
    if _PROBES not in env.get("PYTHONPATH", ""):
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [_PROBES, env.get("PYTHONPATH")]))
    if _PRELOAD not in env.get("NODE_OPTIONS", ""):
        env["NODE_OPTIONS"] = f'--require "{_PRELOAD}" {env.get("NODE_OPTIONS", "")}'


def _ask(command: object, cwd: str, env: Any) -> list[dict[str, str]]:
    """Node has the one reader of commands."""
    import json
    import subprocess

    question = json.dumps([command, cwd, {os.fsdecode(name): os.fsdecode(value) for name, value in env.items()}])
    if question not in _answers:
        answer = subprocess.run(_CHECKER, input=question.encode(), capture_output=True, env=_CHECKER_ENV, check=True)
        _answers[question] = json.loads(answer.stdout)
    return _answers[question]


def _check(event: str, arguments: tuple[Any, ...]) -> OSError | None:
    if event == "subprocess.Popen":
        program, words, cwd, env = arguments
    elif event in ("os.system", "os.startfile"):
        program, words, cwd, env = None, os.fsdecode(arguments[0]), None, None
    else:
        (program, words, env), cwd = arguments[-3:], None
    if env is _CHECKER_ENV:
        return None
    command: Any
    if isinstance(words, str):
        # On Windows, Popen has joined its arguments into a line that is meant for no shell.
        command = words if event == "subprocess.Popen" else {"line": words}
    else:
        command = [os.fsdecode(word) for word in [program, *words[1:]]]
    try:
        _keep_guards(os.environ if env is None else env)
        if isinstance(command, list) and command[0] == sys.executable and command[1:2] in (["-m"], ["-c"]):
            return None
        refusals = _ask(command, os.path.abspath(os.fsdecode(cwd or ".")), os.environ if env is None else env)
    except Exception:
        refusals = [{"kind": "program", "target": os.path.basename(os.fsdecode(program or words.split()[0]))}]
    for refusal in refusals:
        report(refusal["kind"], refusal["target"])
    # A program that is missing is the failure which callers are written to expect.
    return FileNotFoundError(errno.ENOENT, "Tracefix refused this", refusals[0]["target"]) if refusals else None


def install() -> None:
    for event in ("subprocess.Popen", "os.system", "os.startfile", "os.exec", "os.posix_spawn", "os.spawn"):
        guard(event, _check)
