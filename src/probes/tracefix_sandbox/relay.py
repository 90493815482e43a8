"""The ways through the run's own network: out to what the user allowed, and in for Tracefix."""

from __future__ import annotations

import socket
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

_LOOPBACK = ["127.0.0.1", "::1"]


def _start(work: Callable[..., None], *arguments: Any) -> None:
    def quietly() -> None:
        with suppress(OSError, ValueError):
            work(*arguments)

    Thread(target=quietly, daemon=True).start()


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    sink.shutdown(socket.SHUT_WR)


def _join(caller: socket.socket, addresses: list[str], port: int) -> None:
    for address in addresses:
        with suppress(OSError):
            server = socket.create_connection((address, port))
            break
    else:
        return caller.close()
    for end in (caller, server):
        with suppress(OSError):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _start(_pour, server, caller)
    _pour(caller, server)


def _pass_datagram(inside: socket.socket, data: bytes, sender: Any, address: str, port: int) -> None:
    with socket.socket(_family_of(address), socket.SOCK_DGRAM) as outside:
        outside.settimeout(5)
        outside.sendto(data, (address, port))
        inside.sendto(outside.recv(65536), sender)


def _family_of(address: str) -> int:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def _resolve(host: str, port: int) -> list[str]:
    with suppress(OSError, UnicodeError):
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        return _LOOPBACK if host in _LOOPBACK else [str(row[4][0]) for row in found]
    return []


class WayOut:
    """Make it before the network is replaced: a thread keeps the network that it was started in, as do its own."""

    def __init__(self, allowed: list[tuple[str, int]]) -> None:
        self._allowed = [(host, port, _resolve(host, port)) for host, port in allowed]
        self._jobs: SimpleQueue[tuple[Any, ...]] = SimpleQueue()

    def stay_outside(self) -> None:
        def work() -> None:
            while True:
                _start(*self._jobs.get())

        if self._allowed:
            _start(work)

    def open(self, address_of: Callable[[str], str]) -> None:
        for host, port, addresses in self._allowed:
            for address in {address_of(host), *addresses} if addresses else ():
                with suppress(OSError):
                    _start(self._accept, socket.create_server((address, port), family=_family_of(address)), addresses)
                    datagrams = socket.socket(_family_of(address), socket.SOCK_DGRAM)
                    datagrams.bind((address, port))
                    _start(self._receive, datagrams, addresses)

    def _accept(self, listener: socket.socket, addresses: list[str]) -> None:
        while True:
            self._jobs.put((_join, listener.accept()[0], addresses, listener.getsockname()[1]))

    def _receive(self, inside: socket.socket, addresses: list[str]) -> None:
        while True:
            self._jobs.put((_pass_datagram, inside, *inside.recvfrom(65536), addresses[0], inside.getsockname()[1]))


def _listening_ports() -> set[int]:
    ports: set[int] = set()
    for name in ("tcp", "tcp6"):
        with suppress(OSError), open(f"/proc/thread-self/net/{name}", encoding="ascii") as table:
            ports.update(int(row[1][-4:], 16) for row in map(str.split, table) if row[3] == "0A")
    return ports


def open_way_in(path: str, ways_out: set[int]) -> None:
    """A caller at this socket file sends two bytes, the port of one of the run's servers, and is joined to that.

    For port 0 it is sent the list of those ports.
    """
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen()

    def admit(caller: socket.socket) -> None:
        port = int.from_bytes(caller.recv(2, socket.MSG_WAITALL), "big")
        if port:
            return _join(caller, _LOOPBACK, port)
        with caller:
            caller.sendall(" ".join(map(str, _listening_ports() - ways_out)).encode())

    def accept() -> None:
        while True:
            _start(admit, listener.accept()[0])

    _start(accept)
