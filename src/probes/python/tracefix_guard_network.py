"""Lets a run reach only the servers that it started itself, and those that the user allowed."""

from __future__ import annotations

import errno
import os
import sys

from tracefix_audit import guard
from tracefix_events import encode
from tracefix_guard import ADDRESSES, GUARDS, LOG, PATHS, PROGRAMS, holds, report
from tracefix_hooks import after_import

__tracebackhide__ = True  # pytest would show these frames as the place of the program's error.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

_LOOPBACK = "127.0.0.1"
_PIPES = "\\\\.\\pipe\\"
# Drivers written in C whose `connect` does not say plainly where it goes.
_UNREADABLE_DRIVERS = ("pyodbc", "pymssql", "mariadb", "cx_Oracle", "ibm_db")


def _is_served(target: str) -> bool:
    """The processes of a run learn of each other's servers from the log."""
    try:
        with open(LOG, encoding="utf-8") as log:
            return encode({"kind": "served", "target": target}) in log.read()
    except OSError:
        return False


def _is_local(host: str) -> bool:
    own_name = sys.modules["_socket"].gethostname().lower() if "_socket" in sys.modules else ""
    is_number = host.startswith(("127.", "::ffff:127.")) and host[-1].isdigit()
    return is_number or host in ("", "::", "::1", "0.0.0.0", own_name) or f".{host}".endswith(".localhost")


def _target_of(address: Any) -> str:
    if not isinstance(address, tuple):
        name = os.fsdecode(address)
        return name if name.startswith("\0") else os.path.realpath(name)
    host = os.fsdecode(address[0] or "").lower()
    return f"{_LOOPBACK if _is_local(host) else f'[{host}]' if ':' in host else host}:{address[1]}"


def _is_allowed_by_name(address: tuple[Any, ...]) -> bool:
    """A connection names a number, and the user a host."""
    hosts = [host for host, _, port in (each.rpartition(":") for each in ADDRESSES) if port == str(address[1])]
    lookups = (sys.modules["_socket"].getaddrinfo(host.strip("[]"), address[1]) for host in hosts)
    try:
        return any(row[4][0] == address[0] for rows in lookups for row in rows)
    except (OSError, KeyError):
        return False


def _refusal(address: Any) -> OSError | None:
    """It looks like a server that is down, which programs are written to expect."""
    if address is None or (isinstance(address, tuple) and not isinstance(address[0], (str, bytes))):
        return None
    target = _target_of(address)
    if target in ADDRESSES or holds(PATHS, target) or _is_served(target):
        return None
    if isinstance(address, tuple) and _is_allowed_by_name(address):
        return None
    report("network", target)
    return ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")


def _pipe_name(given: object) -> str | None:
    """The one spelling of a named pipe of Windows."""
    name = os.fsdecode(given) if isinstance(given, (str, bytes, os.PathLike)) else ""
    is_pipe = name[:9].lower().replace("/", "\\").replace("?", ".") == _PIPES
    return _PIPES + name[9:] if is_pipe else None


def _check_pipe(given: object, *_: object) -> OSError | None:
    """It looks like a pipe that is not there."""
    target = _pipe_name(given)
    if not target or holds(PATHS, target) or _is_served(target):
        return None
    report("network", target)
    return FileNotFoundError(errno.ENOENT, "No such file or directory", target)


def _guard_pipes() -> None:
    """The audit events of `_winapi` garble the name in some versions of Python."""
    winapi: Any = __import__("_winapi")
    create = winapi.CreateNamedPipe

    def create_and_report(name: str, *arguments: object) -> object:
        handle = create(name, *arguments)
        report("served", _pipe_name(name) or name)
        return handle

    winapi.CreateNamedPipe = create_and_report
    _check_first(winapi, "CreateFile", _check_pipe)
    guard("open", lambda _, arguments: _check_pipe(arguments[0]))


def _check_lookup(_event: str, arguments: tuple[Any, ...]) -> OSError | None:
    """Refused here, a connection is known by its host's name. A number is checked when it is called."""
    host, port = os.fsdecode(arguments[0] or "").lower(), str(arguments[1])
    is_name = ":" not in host and not host.replace(".", "").isdigit() and not host.endswith(".invalid")
    is_other = is_name and not _is_local(host) and port.isdigit() and port != "0"
    return _refusal((host, port)) if is_other else None


def _checked(original: Callable[..., object], check: Callable[..., OSError | None]) -> Callable[..., object]:
    def checked(*arguments: Any, **options: Any) -> object:
        try:
            error = check(*arguments, **options)
        except Exception:  # The library reports bad arguments in its own words.
            error = None
        if error:
            raise error
        return original(*arguments, **options)

    return checked


def _check_first(owner: Any, name: str, check: Callable[..., OSError | None]) -> None:
    setattr(owner, name, _checked(getattr(owner, name), check))


def _watch_sockets(module: ModuleType) -> None:
    bind, connect_ex = module.socket.bind, module.socket.connect_ex

    def bind_and_report(self: Any, address: Any) -> None:
        bind(self, address)
        bound = self.getsockname()
        report("served", _target_of((_LOOPBACK, bound[1]) if isinstance(bound, tuple) else bound))

    def connect_or_give_code(self: Any, address: Any) -> object:
        try:
            return connect_ex(self, address)
        except ConnectionRefusedError:
            return errno.ECONNREFUSED

    module.socket.bind, module.socket.connect_ex = bind_and_report, connect_or_give_code


def _check_postgres(given: dict[str, Any]) -> OSError | None:
    host = given.get("hostaddr") or given.get("host") or os.environ.get("PGHOST")
    port = str(given.get("port") or os.environ.get("PGPORT") or 5432).split(",")[0]
    usual = ["localhost"] if os.name == "nt" else ["/var/run/postgresql", "/tmp"]
    for name in host.split(",") if host else usual:
        error = _refusal(f"{name}/.s.PGSQL.{port}" if name.startswith("/") else (name, port))
        if error and (host or os.name == "nt" or os.path.exists(f"{name}/.s.PGSQL.{port}")):
            return error
    return None


def _check_mysql(_self: object, host: str = "", *_: Any, **given: Any) -> OSError | None:
    return _refusal(given.get("unix_socket") or (host, given.get("port") or 3306))


def _refuse_driver(module: ModuleType) -> None:
    def check(*_arguments: Any, **_options: Any) -> OSError:
        report("program", module.__name__)
        return ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")

    if module.__name__ not in PROGRAMS:
        _check_first(module, "connect", check)


def _guard_code_in_c() -> None:
    """These open their own sockets, of which Python hears nothing."""

    def psycopg2(module: ModuleType) -> None:
        _check_first(module, "_connect", lambda dsn, **_: _check_postgres(module.extensions.parse_dsn(dsn)))

    def psycopg(module: ModuleType) -> None:
        def check(_kind: type, conninfo: str = "", **options: Any) -> OSError | None:
            return _check_postgres({**module.conninfo.conninfo_to_dict(conninfo), **options})

        for kind in (module.Connection, module.AsyncConnection):
            kind.connect = classmethod(_checked(kind.connect.__func__, check))
        vars(module)["connect"] = module.Connection.connect

    def uvloop(module: ModuleType) -> None:
        vars(module)["Loop"] = sys.modules["asyncio"].SelectorEventLoop

    def proactor(module: ModuleType) -> None:
        _check_first(module.IocpProactor, "connect", lambda _self, _socket, address: _refusal(address))
        _check_first(module.IocpProactor, "sendto", lambda _self, _socket, _data, flags=0, addr=None: _refusal(addr))
        _check_first(module.IocpProactor, "connect_pipe", lambda _self, address: _check_pipe(address))

    after_import("psycopg2", psycopg2)
    after_import("psycopg", psycopg)
    after_import("MySQLdb.connections", lambda module: _check_first(module.Connection, "__init__", _check_mysql))
    after_import("uvloop", uvloop)
    after_import("asyncio.windows_events", proactor)
    for name in _UNREADABLE_DRIVERS:
        after_import(name, _refuse_driver)


def _name_socket_file(_event: str, arguments: tuple[Any, ...]) -> None:
    """The sandbox refuses it, but Python's error would not say which it was."""
    if not isinstance(arguments[1], tuple) and _target_of(arguments[1]).startswith("/"):
        report("network", _target_of(arguments[1]))


def install() -> None:
    if "private" in GUARDS:
        return guard("socket.connect", _name_socket_file)
    for event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        guard(event, lambda _, arguments: _refusal(arguments[1]))
    guard("socket.getaddrinfo", _check_lookup)
    after_import("socket", _watch_sockets)
    _guard_code_in_c()
    if os.name == "nt":
        _guard_pipes()
