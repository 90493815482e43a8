"""pytest catches every exception, so only it can tell which of them failed a test."""

from __future__ import annotations

from typing import Any

from tracefix_debug import crashes


def pytest_exception_interact(call: Any) -> None:
    error = call.excinfo.value
    crashes.stop_at(error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error)
