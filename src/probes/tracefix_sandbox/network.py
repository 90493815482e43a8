"""A network of the run's own, in which every address is local. What no server of the run answers is reported."""

from __future__ import annotations

import fcntl
import select
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from tracefix_sandbox import kernel

Report = Callable[[str, str], None]

NAME_SERVER = "127.0.0.53"
_SYN, _RST, _ACK = 0x02, 0x04, 0x10
_SET_FLAGS, _SET_ADDRESS, _ATTACH_FILTER = 0x8914, 0x8916, 26
_TYPE_A = 1
# A lookup of any other type, such as SRV, is a refusal in itself.
_ORDINARY_TYPES = {_TYPE_A, 5, 12, 28, 65}


def _start_loopback() -> None:
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", 0x49))
        # With loopback's own address alone, the C library finds no name at all for a program that asks for IPv4.
        address = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton("198.19.0.1"))
        fcntl.ioctl(control, _SET_ADDRESS, address)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW) as routes:
        # ip route add local 0.0.0.0/0 dev lo
        route = struct.pack("8BI", socket.AF_INET, 0, 0, 0, 255, 3, 254, 2, 0) + struct.pack("HHI", 8, 4, 1)
        routes.send(struct.pack("IHHII", 16 + len(route), 24, 0x401, 1, 0) + route)


def _handshakes(family: int) -> socket.socket:
    """Receives the packets that open or reset a connection, and none of the data."""
    watcher = socket.socket(family, socket.SOCK_RAW, socket.IPPROTO_TCP)
    flags_at = 33 if family == socket.AF_INET else 13
    steps = [(0x30, 0, 0, flags_at), (0x45, 0, 1, _SYN | _RST), (0x06, 0, 0, 64), (0x06, 0, 0, 0)]
    code = b"".join(struct.pack("HBBI", *step) for step in steps)
    watcher.setsockopt(socket.SOL_SOCKET, _ATTACH_FILTER, struct.pack("HP", len(steps), kernel.address_of(code)))
    return watcher


class Network:
    def __init__(self, report: Report) -> None:
        _start_loopback()
        self._report = report
        self._turn = Lock()
        self._addresses: dict[str, str] = {}
        name_server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        name_server.bind((NAME_SERVER, 53))
        self._readers = {
            name_server: self._answer,
            _handshakes(socket.AF_INET): self._read_handshake,
            socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP): self._read_undelivered,
        }
        with suppress(OSError):
            self._readers[_handshakes(socket.AF_INET6)] = self._read_handshake

    def address_of(self, name: str) -> str:
        """Each name gets an address of its own, so that a connection tells which name was meant."""
        number = len(self._addresses) + 1
        return self._addresses.setdefault(name.lower(), f"198.18.{number >> 8 & 255}.{number & 255}")

    def watch(self) -> None:
        while True:
            select.select(list(self._readers), [], [])
            self.read_waiting()

    def read_waiting(self) -> None:
        """Deals with the packets that have come. A process that still sends cannot keep it for ever."""
        with self._turn:
            for reader, read in self._readers.items():
                with suppress(BlockingIOError):
                    for _ in range(1000):
                        packet, sender = reader.recvfrom(512, socket.MSG_DONTWAIT)
                        with suppress(OSError, IndexError, ValueError, struct.error):
                            read(reader, packet, sender)

    def _note(self, kind: str, address: str, port: int) -> None:
        host = next((name for name, given in self._addresses.items() if given == address), address)
        self._report(kind, f"[{host}]:{port}" if ":" in host else f"{host}:{port}")

    def _read_handshake(self, reader: socket.socket, packet: bytes, sender: tuple[str, int]) -> None:
        port, sequence, flags = struct.unpack_from("!H2xI5xB", packet, 20 if reader.family == socket.AF_INET else 0)
        if flags & _RST and sequence == 0:
            self._note("network", sender[0], port)
        elif flags & _SYN and flags & _ACK:
            self._note("served", sender[0], port)

    def _read_undelivered(self, _reader: socket.socket, packet: bytes, _sender: tuple[str, int]) -> None:
        """The error for a datagram to a closed port quotes that datagram's headers."""
        if packet[20:22] == b"\x03\x03":
            self._note("network", socket.inet_ntoa(packet[44:48]), int.from_bytes(packet[50:52], "big"))

    def _answer(self, server: socket.socket, query: bytes, sender: tuple[str, int]) -> None:
        labels, end = [], 12
        while query[end]:
            labels.append(query[end + 1 : end + 1 + query[end]].decode("ascii"))
            end += query[end] + 1
        name, kind = ".".join(labels), int.from_bytes(query[end + 1 : end + 3], "big")
        is_unknown = labels[-1] in ("invalid", "arpa")
        answer = b""
        if kind not in _ORDINARY_TYPES:
            self._report("network", f"{name}:53")
        elif kind == _TYPE_A and not is_unknown:
            answer = struct.pack("!HHHIH", 0xC00C, _TYPE_A, 1, 60, 4) + socket.inet_aton(self.address_of(name))
        header = struct.pack("!5H", 0x8183 if is_unknown else 0x8180, 1, len(answer) > 0, 0, 0)
        server.sendto(query[:2] + header + query[12 : end + 5] + answer, sender)
