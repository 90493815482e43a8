"""What the hang and profile probes share. Like every probe, it imports only what is built into Python."""

from __future__ import annotations

import _thread
import os
import sys
import time

from tracefix_events import STANDARD_LIBRARY, encode, getpid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_places = {"folder": "", "root": ""}
_PROBES = os.path.dirname(__file__) + os.sep

# Tests and gevent replace these, so the real ones are kept.
sleep, now, process_time, thread_time = time.sleep, time.time, time.process_time, time.thread_time
get_ident, new_lock, _start_thread = _thread.get_ident, _thread.allocate_lock, _thread.start_new_thread
_open, _write, _close, _replace, _access = os.open, os.write, os.close, os.replace, os.access
_own_files: dict[str, bool] = {}
_main = [get_ident()]


def aim(folder: str, root: str) -> None:
    """Says where to write, and which folder is the user's project."""
    _places.update(folder=folder, root=os.path.normcase(root).rstrip(os.sep) + os.sep)


def is_own(file: str) -> bool:
    """Whether a code object's file is the user's own."""
    if file not in _own_files:
        is_library = file.startswith(("<", _PROBES, STANDARD_LIBRARY + os.sep))
        real = "" if is_library else os.path.normcase(os.path.realpath(file))
        in_environment = sys.prefix != sys.base_prefix and real.startswith(os.path.join(sys.prefix, "bin", ""))
        _own_files[file] = real.startswith(_places["root"]) and not ("-packages" + os.sep in real or in_environment)
    return _own_files[file]


def frames_of(innermost: FrameType | None) -> list[FrameType]:
    """Outermost first, without the probes' own."""
    frames = []
    while innermost is not None:
        if not innermost.f_code.co_filename.startswith(_PROBES):
            frames.append(innermost)
        innermost = innermost.f_back
    return frames[::-1]


def known_thread(ident: int) -> object:
    """Its `threading.Thread`, if it has one."""
    return getattr(sys.modules.get("threading"), "_active", {}).get(ident)


def program_frames() -> dict[int, FrameType]:
    """The innermost frame of each thread but this one and a debugger's."""
    return {
        ident: frame
        for ident, frame in sys._current_frames().items()
        if ident != get_ident() and not hasattr(known_thread(ident), "is_pydev_daemon_thread")
    }


def thread_cpu(ident: int) -> float | None:
    """A thread's CPU time in seconds, where the system tells it."""
    native = getpid() if is_main(ident) else getattr(known_thread(ident), "native_id", None)
    if sys.platform != "linux" or native is None:
        return None
    try:
        # The clock is named by the kernel's id: `pthread_getcpuclockid` can crash on a thread that has just ended.
        return time.clock_gettime((~native << 3) | 6)
    except OSError:
        return None


def is_main(ident: int) -> bool:
    return ident == _main[0]


def path_of(extension: str) -> str:
    return os.path.join(_places["folder"], f"{getpid()}.{extension}")


def open_log(extension: str) -> int:
    return _open(path_of(extension), os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)


def _write_all(extension: str, data: bytes, after_waiting: Callable[[], None] = lambda: None) -> None:
    descriptor = open_log(extension)
    try:
        after_waiting()
        while data:
            data = data[_write(descriptor, data) :]
            after_waiting()
    finally:
        _close(descriptor)
    after_waiting()


def append(record: dict[str, object]) -> None:
    _write_all("jsonl", (encode(record) + "\n").encode("utf-8", "replace"))


def save(extension: str, data: bytes, after_waiting: Callable[[], None] = lambda: None) -> None:
    """Replaces a file whole, since the process may be killed at any moment. The program runs during each step."""
    _write_all("part", data, after_waiting)
    _replace(path_of("part"), path_of(extension))
    after_waiting()


def is_told_to_stop() -> bool:
    return _access(_places["folder"] + os.sep + "stop", os.F_OK)


def quietly(work: Callable[[], None]) -> None:
    try:
        work()
    except BaseException:
        return  # A missing sample proves nothing, whereas a traceback would change the program's output.


def run_beside(work: Callable[[], None], in_child: Callable[[], None] | None = None) -> None:
    """Runs `work` on a thread that `threading` does not list and nothing waits for.

    Given `in_child`, each forked child calls that and then does the same.
    """

    def start_in_child(prepare: Callable[[], None]) -> None:
        _main[0] = get_ident()
        prepare()
        _start_thread(quietly, (work,))

    _start_thread(quietly, (work,))
    if in_child and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: start_in_child(in_child))


def install() -> None:
    """Starts the probe that TRACEFIX_WATCH names: `hang`, `cpu` or `memory`."""
    folder = os.environ["TRACEFIX_WATCH_FOLDER"]
    if os.path.isdir(folder):
        aim(folder, os.environ["TRACEFIX_WATCH_ROOT"])
        __import__(f"tracefix_watch_{os.environ['TRACEFIX_WATCH']}").install()
