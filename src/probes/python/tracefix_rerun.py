"""Installs the guards and the probes of a run on the copy."""

from __future__ import annotations

import os
import sys


def _install_probes() -> None:
    import tracefix_audit
    import tracefix_events
    import tracefix_guard
    import tracefix_imports
    import tracefix_test_results

    # pytest expands this in the path of its report. One that a test starts is not the project's.
    nested = "PYTEST_CURRENT_TEST" in os.environ
    os.environ["TRACEFIX_REPORT_NAME"] = "nested" if nested else str(os.getpid())
    tracefix_events.record(kind="interpreter", path=sys.executable)
    tracefix_imports.install()
    tracefix_test_results.install()
    tracefix_guard.install()
    tracefix_audit.install()
    for name in os.environ.get("TRACEFIX_PROBE_EXTRAS", "").split():
        __import__(f"tracefix_{name}").install()


def install() -> None:
    """The run writes no bytecode, and compiling the probes anew would double a short one."""
    machinery = sys.modules["_frozen_importlib_external"]
    loader = machinery.SourceFileLoader
    usual = sys.dont_write_bytecode, sys.pycache_prefix

    def get_code(self: object, name: str) -> object:
        try:
            return super(loader, self).get_code(name)
        except (EOFError, ValueError, TypeError, ImportError):
            # A full disk can cut a cached file short. Python fails on that, but replaces an empty one.
            path = loader.get_filename(self, name)
            loader.set_data(self, machinery.cache_from_source(path), b"")
            return loader.source_to_code(self, loader.get_data(self, path), path)

    cache = os.environ.get("TRACEFIX_PROBE_CACHE")
    if cache:
        sys.dont_write_bytecode, sys.pycache_prefix = False, cache
    loader.get_code = get_code
    try:
        _install_probes()
    finally:
        del loader.get_code
        sys.dont_write_bytecode, sys.pycache_prefix = usual
