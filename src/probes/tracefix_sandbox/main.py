"""Reads requests from standard input, one JSON object a line, and runs the command of each in a sandbox of its own.

The fork that serves a request calls the socket `wires` in its scratch folder four times: for the command's three
standard streams, and for control. It reports there how the command fares, and ends it when Tracefix hangs up.
"""

from __future__ import annotations

import errno
import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import NoReturn, TypedDict

from tracefix_sandbox import kernel
from tracefix_sandbox.files import Files, View
from tracefix_sandbox.network import NAME_SERVER, Network, Report
from tracefix_sandbox.relay import WayOut, open_way_in


class Request(TypedDict):
    argv: list[str]
    cwd: str
    env: dict[str, str]
    files: Files
    allowed: list[tuple[str, int]]
    log: str


def _reporter(descriptor: int) -> Report:
    seen: set[tuple[str, str]] = set()

    def report(kind: str, target: str) -> None:
        if (kind, target) not in seen:
            seen.add((kind, target))
            os.write(descriptor, json.dumps({"kind": kind, "target": target}).encode() + b"\n")

    return report


def _leave_process_ids() -> bool:
    """Whether this took no user namespace. In one, root could not read the files of other users."""
    with suppress(PermissionError):
        kernel.unshare(kernel.NEW_PIDS)
        return True
    user, group = os.geteuid(), os.getegid()
    kernel.unshare(kernel.NEW_USER | kernel.NEW_PIDS)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        with open(f"/proc/self/{name}", "w", encoding="ascii") as setting:
            setting.write(text)
    return False


def _enter(request: Request, is_privileged: bool, report: Report) -> Network:
    scratch = request["files"]["scratch"]
    way_out = WayOut(request["allowed"])
    kernel.unshare(kernel.NEW_MOUNTS | kernel.NEW_IPC)
    way_out.stay_outside()
    kernel.unshare(kernel.NEW_NETWORK)
    view = View(request["files"], is_privileged)
    view.enter()
    # The kernel limits the length of a variable, and the mounts that matter have short names.
    request["env"]["TRACEFIX_GUARD_MOUNTS"] = "\n".join(view.real_mounts[-200:])
    os.chdir(scratch)
    with open("resolv.conf", "w", encoding="ascii") as settings:
        settings.write(f"nameserver {NAME_SERVER}\n")
    with suppress(OSError):
        kernel.mount("resolv.conf", "/etc/resolv.conf", flags=kernel.BIND)
    network = Network(report)
    way_out.open(network.address_of)
    open_way_in("way-in", {port for _, port in request["allowed"]})
    return network


def _spawn(request: Request) -> int:
    os.chdir(request["cwd"])
    os.environ["PATH"] = request["env"].get("PATH", os.defpath)
    argv, ignored_by_python = request["argv"], (signal.SIGPIPE, signal.SIGXFSZ)
    try:
        return os.posix_spawnp(argv[0], argv, request["env"], setsigdef=ignored_by_python)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        return os.posix_spawn("/bin/sh", ["sh", "-c", '"$@"', "sh", *argv], request["env"], setsigdef=ignored_by_python)


def _end_on_hang_up(control: int) -> None:
    with suppress(OSError):
        os.read(control, 1)
    os._exit(0)


def _supervise(request: Request, is_privileged: bool, control: int) -> None:
    """The namespace's first process. Every other one ends with it."""
    report = _reporter(control)
    kernel.die_with_parent()
    os.setsid()
    log = os.open(request["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    network = _enter(request, is_privileged, _reporter(log))
    report("started", "")
    started_at = time.monotonic()
    try:
        command = _spawn(request)
    except (OSError, ValueError) as error:
        return report("not-started", str(error))
    Thread(target=network.watch, daemon=True).start()
    Thread(target=_end_on_hang_up, args=[control], daemon=True).start()
    while (ended := os.wait())[0] != command:
        pass
    network.read_waiting()
    report("ended", f"{os.waitstatus_to_exitcode(ended[1])} {(time.monotonic() - started_at) * 1000}")


def _call_back() -> int:
    with socket.socket(socket.AF_UNIX) as wire:
        wire.connect("wires")
        return wire.detach()


def _serve(request: Request) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(request["files"]["scratch"])
    for stream in range(3):
        wire = _call_back()
        os.dup2(wire, stream)
        os.close(wire)
    control = _call_back()
    try:
        is_privileged = _leave_process_ids()
        if os.fork() == 0:
            _supervise(request, is_privileged, control)
    except Exception as error:
        _reporter(control)("broken", str(error))
    # The kernel is slow to take the namespaces down, and nobody need wait for that.
    os.closerange(0, 3)
    if os.getpid() == 1:
        socket.socket(fileno=control).shutdown(socket.SHUT_RDWR)
    else:
        os.close(control)
        os.wait()


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin.buffer:
        if os.fork() == 0:
            try:
                _serve(json.loads(line))
            finally:
                os._exit(0)
    os._exit(0)
