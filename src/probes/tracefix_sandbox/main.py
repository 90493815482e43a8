"""Reads a request from standard input, runs its command in the sandbox, and ends as the command did.

The request is eight digits, then that many bytes of JSON. The rest of the input is the command's. This process is
started before it is needed, so all that is slow to load is loaded first. `status.jsonl`, in the launch's
scratch folder, says whether the command was started.
"""

from __future__ import annotations

import errno
import json
import os
import signal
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


def _read(size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(0)
    return data


def _reporter(log: str) -> Report:
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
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


def _supervise(request: Request, is_privileged: bool, report_status: Report) -> int:
    """The namespace's first process. Every other one ends with it."""
    kernel.die_with_parent()
    os.setsid()
    network = _enter(request, is_privileged, _reporter(request["log"]))
    report_status("started", "")
    try:
        command = _spawn(request)
    except (OSError, ValueError) as error:
        report_status("not-started", str(error))
        return 127
    Thread(target=network.watch, daemon=True).start()
    while (ended := os.wait())[0] != command:
        pass
    network.read_waiting()
    return os.waitstatus_to_exitcode(ended[1])


def _end_with(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status % 256)


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request: Request = json.loads(_read(int(_read(8))))
    os.mkdir(request["files"]["scratch"])
    report_status = _reporter(request["files"]["scratch"] + "/status.jsonl")
    reading, writing = os.pipe()
    try:
        is_privileged = _leave_process_ids()
        if os.fork() == 0:
            status = _supervise(request, is_privileged, report_status)
            # The kernel is slow to take the namespaces down, and nobody need wait for that.
            os.closerange(0, 3)
            os.write(writing, b"%d" % status)
            os._exit(0)
    except Exception as error:
        report_status("broken", str(error))
        os._exit(125)
    os.close(writing)
    _end_with(int(os.read(reading, 8) or 125))
