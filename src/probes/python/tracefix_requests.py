"""The one probe of the user's own run. Once a server starts, it wraps the WSGI or ASGI application, and tells
Tracefix of each request that fails, and of some that succeed.

They hold credentials, so they go through a socket and never into a file.
"""

from __future__ import annotations

import io
import os
import sys

from tracefix_hooks import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import ModuleType
    from typing import Any

_ADDRESS = os.environ["TRACEFIX_REQUESTS"]
_MOST_BYTES = int(os.environ["TRACEFIX_REQUEST_BYTES"])
_MOST_SUCCESSES = 200
_succeeded: set[tuple[str, str]] = set()
_called_ports: set[object] = set()


def _tell(message: dict[str, object]) -> None:
    import json
    import socket

    line = json.dumps(message).encode() + b"\n"
    try:
        if sys.platform == "win32":
            with open(_ADDRESS, "wb", buffering=0) as pipe:
                pipe.write(line)
        else:
            with socket.socket(socket.AF_UNIX) as tracefix:
                tracefix.settimeout(1)
                tracefix.connect(_ADDRESS)
                tracefix.sendall(line)
    except OSError:
        return  # The server may outlive Tracefix.


def _report(request: dict[str, Any], body: bytes | None, status: int) -> None:
    """`body` is None where it could not be kept. A program that calls itself needs no replay."""
    import binascii

    route = (request["method"], request["path"].partition("?")[0])
    is_new_success = status < 400 and route not in _succeeded and len(_succeeded) < _MOST_SUCCESSES
    if is_new_success:
        _succeeded.add(route)
    if (is_new_success or status >= 500) and request["port"] not in _called_ports:
        encoded = None if body is None else binascii.b2a_base64(body, newline=False).decode()
        _tell({"kind": "request", **request, "body": encoded, "status": status})


def _hide_own_frame(error: BaseException) -> None:
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


def _read_wsgi(environ: dict[str, Any]) -> tuple[dict[str, Any], bytes | None]:
    from urllib.parse import quote

    path = quote((environ.get("SCRIPT_NAME", "") + environ.get("PATH_INFO", "")).encode("latin-1"), "/:@!$&'()*+,;=")
    query = environ.get("QUERY_STRING")
    headers = [
        [name.removeprefix("HTTP_").replace("_", "-").lower(), value]
        for name, value in environ.items()
        # wsgiref adds the process's own variables.
        if (name.startswith("HTTP_") or name == "CONTENT_TYPE") and value and os.environ.get(name) != value
    ]
    request = {
        "method": environ["REQUEST_METHOD"],
        "path": f"{path}?{query}" if query else path,
        "headers": headers,
        "port": int(environ["SERVER_PORT"]),
        "isTls": environ["wsgi.url_scheme"] == "https",
    }
    length = int(environ.get("CONTENT_LENGTH") or 0)
    if not 0 <= length <= _MOST_BYTES or (length == 0 and "HTTP_TRANSFER_ENCODING" in environ):
        return request, None
    # The handler may fail before it has read the body, which the fixed one will need.
    body: bytes = environ["wsgi.input"].read(length) if length else b""
    if length:
        environ["wsgi.input"] = io.BytesIO(body)
    return request, body


def _until_failure(parts: Iterable[bytes], on_failure: Callable[[], None]) -> Iterator[bytes]:
    try:
        yield from parts
    except Exception as error:
        on_failure()
        _hide_own_frame(error)
        raise


def _wsgi(app: Any) -> Any:
    def recorded(environ: dict[str, Any], start_response: Any) -> Any:
        try:
            request, body = _read_wsgi(environ)
        except (KeyError, ValueError, OSError):
            return app(environ, start_response)

        def start(status: str, *arguments: Any, **named: Any) -> Any:
            _report(request, body, int(status[:3]) if status[:3].isdigit() else 500)
            return start_response(status, *arguments, **named)

        try:
            parts = app(environ, start)
        except Exception as error:
            _report(request, body, 500)
            _hide_own_frame(error)
            raise
        return _until_failure(parts, lambda: _report(request, body, 500)) if hasattr(parts, "gi_frame") else parts

    return recorded


class _AsgiRequest:
    def __init__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._receive, self._send = receive, send
        self._body = bytearray()
        self._is_whole = self._has_failed = False
        path = (scope.get("raw_path") or scope["path"].encode()).partition(b"?")[0]
        self._request = {
            "method": scope["method"],
            "path": b"?".join(filter(None, [path, scope.get("query_string")])).decode("latin-1"),
            "headers": [[name.decode("latin-1"), value.decode("latin-1")] for name, value in scope["headers"]],
            "port": (scope.get("server") or [0, 0])[1] or 0,
            "isTls": scope.get("scheme") == "https",
        }
        headers = dict(scope["headers"])
        self._has_body = headers.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in headers

    async def receive(self) -> Any:
        message = await self._receive()
        if message["type"] == "http.request" and len(self._body) <= _MOST_BYTES:
            self._body += message.get("body", b"")
            self._is_whole = not message.get("more_body") and len(self._body) <= _MOST_BYTES
        return message

    async def send(self, message: Any) -> Any:
        if message["type"] == "http.response.start":
            await self.report(message["status"])
        return await self._send(message)

    async def report(self, status: int) -> None:
        if self._has_failed:
            return
        self._has_failed = status >= 500
        if self._has_failed and self._has_body and not self._is_whole:
            await self._read_rest()
        _report(self._request, bytes(self._body) if self._is_whole or not self._has_body else None, status)

    async def _read_rest(self) -> None:
        """The handler failed before it had read the body, which the fixed one will need."""
        import asyncio

        try:
            while not self._is_whole and len(self._body) <= _MOST_BYTES:
                if (await asyncio.wait_for(self.receive(), 1))["type"] != "http.request":
                    return
        except Exception:  # A slow client, or another event loop than asyncio's.
            return


def _asgi(app: Any) -> Any:
    async def serve(scope: dict[str, Any], request: _AsgiRequest) -> None:
        try:
            await app(scope, request.receive, request.send)
        except Exception as error:
            await request.report(500)
            _hide_own_frame(error)
            raise

    def recorded(scope: dict[str, Any], receive: Any, send: Any) -> Any:
        return (
            serve(scope, _AsgiRequest(scope, receive, send)) if scope["type"] == "http" else app(scope, receive, send)
        )

    return recorded


def _note_call(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        _called_ports.add(arguments[1][1])


def _watch_server(module: str, owner: str, method: str, attribute: str, wrap: Callable[[Any], Any]) -> None:
    def replace_method(loaded: ModuleType) -> None:
        original = getattr(getattr(loaded, owner), method)

        def call_and_wrap(server: Any, *arguments: Any, **named: Any) -> Any:
            try:
                result = original(server, *arguments, **named)
            except Exception as error:
                _hide_own_frame(error)
                raise
            # Tests start servers too, and end by themselves.
            is_test = "_pytest.main" in sys.modules or "test" in sys.argv[1:2] or "unittest" in sys.argv[0]
            if not is_test and hasattr(server, attribute):
                setattr(server, attribute, wrap(getattr(server, attribute)))
                sys.addaudithook(_note_call)
                _tell({"kind": "listening"})
            return result

        setattr(getattr(loaded, owner), method, call_and_wrap)

    after_import(module, replace_method)


def install() -> None:
    # Where each server keeps its application: the class, the method that sets it, and the attribute.
    _watch_server("wsgiref.simple_server", "WSGIServer", "set_app", "application", _wsgi)
    _watch_server("werkzeug.serving", "BaseWSGIServer", "__init__", "app", _wsgi)
    _watch_server("waitress.server", "BaseWSGIServer", "__init__", "application", _wsgi)
    _watch_server("gunicorn.workers.sync", "SyncWorker", "load_wsgi", "wsgi", _wsgi)
    _watch_server("gunicorn.workers.gthread", "ThreadWorker", "load_wsgi", "wsgi", _wsgi)
    _watch_server("uvicorn.config", "Config", "load", "loaded_app", _asgi)
    _watch_server("hypercorn.app_wrappers", "ASGIWrapper", "__init__", "app", _asgi)
    _watch_server("daphne.server", "Server", "__init__", "application", _asgi)
