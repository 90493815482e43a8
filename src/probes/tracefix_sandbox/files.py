"""A view of all the machine's files, in which every write lands in a private layer."""

from __future__ import annotations

import os
import re
import stat
from contextlib import suppress
from typing import TypedDict

from tracefix_sandbox import kernel

_DEVICES = re.compile(r"null|zero|full|u?random|tty|nvidia.*|dri|dxg|kfd")
_DEVICE_LINKS = {"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}
_LARGEST_COPIED_FILE = 1024 * 1024
# A namespace may not clear these flags of a mount.
_KEPT_FLAGS = os.ST_NOSUID | 0x4 | 0x8


class Layer(TypedDict):
    """`upper` is shown at `at`, with `lower` behind it, less the `hidden` paths."""

    lower: str
    upper: str
    at: str
    hidden: list[str]


class Files(TypedDict):
    scratch: str
    """A new folder for this launch."""
    writes: str
    """Where writes land. The launches of one run share it."""
    real: list[str]
    """Files and folders that are written for real."""
    layers: list[Layer]
    caches: dict[str, str]
    """For each of the tools' caches, where its writes land. These outlast the run."""
    likely: list[str]
    """Folders that are likely to be written in."""
    temporary: str


def _mount_points() -> dict[str, bool]:
    """Whether each is read-only."""
    with open("/proc/self/mountinfo", "rb") as table:
        rows = [line.split() for line in table]
    unescaped = (re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), row[4]) for row in rows)
    return {os.fsdecode(point): row[5].startswith(b"ro") for point, row in zip(unescaped, rows)}


def _make_like(path: str, model: str) -> None:
    """An empty file or folder, unless there is one."""
    if os.path.lexists(path):
        return
    mode = os.stat(model).st_mode
    os.makedirs(path if stat.S_ISDIR(mode) else os.path.dirname(path), exist_ok=True)
    if not stat.S_ISDIR(mode):
        os.mknod(path)
    os.chmod(path, stat.S_IMODE(mode) | stat.S_IRUSR | stat.S_IWUSR)


class View:
    def __init__(self, files: Files, is_privileged: bool) -> None:
        self._files = files
        self._root = files["scratch"] + "/root"
        self._mounts = _mount_points()
        self._count = 0
        # `volatile` spares the disk a flush for each layer at the end of the run.
        self._options = "volatile,index=off," + ("metacopy=off,redirect_dir=on" if is_privileged else "userxattr")

    @property
    def real_mounts(self) -> list[str]:
        """The machine's own mount points, inner before outer."""
        return sorted(self._mounts, key=len, reverse=True)

    def enter(self) -> None:
        kernel.mount("", "/", flags=kernel.RECURSIVE | kernel.PRIVATE)
        os.mkdir(self._root)
        kernel.mount("tmpfs", self._root, "tmpfs", options="mode=755")
        for name in set(os.listdir("/")) - {"proc", "sys", "dev"}:
            self._show("/" + name)
        self._add_system_folders()
        if os.statvfs(self._root + self._files["temporary"]).f_flag & os.ST_RDONLY:
            raise RuntimeError("The kernel cannot lay a private layer over the temporary folder.")
        for cache, upper in self._files["caches"].items():
            with suppress(OSError):
                self._add_layer({"lower": cache, "upper": upper, "at": cache, "hidden": []})
        # Outer before inner, so that neither hides the other.
        places: list[tuple[str, Layer | None]] = [(path, None) for path in self._files["real"] if os.path.exists(path)]
        places += [(layer["at"], layer) for layer in self._files["layers"]]
        for path, layer in sorted(places, key=lambda place: len(place[0])):
            self._add_layer(layer) if layer else self._bind(path)
        kernel.change_root(self._root)

    def _bind(self, path: str, flags: int = kernel.RECURSIVE) -> None:
        _make_like(self._root + path, path)
        kernel.mount(path, self._root + path, flags=kernel.BIND | flags)

    def _bind_read_only(self, path: str) -> None:
        self._bind(path, flags=0)
        flags = kernel.REMOUNT | kernel.BIND | kernel.READ_ONLY | os.statvfs(path).f_flag & _KEPT_FLAGS
        try:
            kernel.mount("", self._root + path, flags=flags)
        except OSError as error:  # It is writable now, so this must not pass for a path that can be left out.
            raise RuntimeError(error) from error

    def _overlay(self, lower: str, upper: str, at: str) -> None:
        self._count += 1
        work = f"{self._files['scratch']}/{self._count}"
        os.mkdir(work)
        paths = [re.sub(r"[\\,:]", r"\\\g<0>", path) for path in (lower, upper, work)]
        options = "lowerdir={},upperdir={},workdir={},".format(*paths) + self._options
        kernel.mount("overlay", self._root + at, "overlay", options=options)
        # The kernel leaves it with a mode under which it could not be removed.
        os.chmod(work + "/work", 0o700)

    def _show(self, path: str) -> None:
        """What the user may not read is left out, and so are sockets, pipes and devices."""
        with suppress(OSError):
            found = os.lstat(path)
            if stat.S_ISLNK(found.st_mode):
                os.symlink(os.readlink(path), self._root + path)
            elif stat.S_ISDIR(found.st_mode):
                self._show_folder(path)
            elif stat.S_ISREG(found.st_mode):
                self._show_file(path, found)

    def _show_file(self, path: str, found: os.stat_result) -> None:
        if found.st_size > _LARGEST_COPIED_FILE or not os.access(path, os.W_OK):
            return self._bind_read_only(path)
        _make_like(self._root + path, path)
        with open(path, "rb") as source, open(self._root + path, "wb") as copy:
            copy.write(source.read())

    def _show_folder(self, path: str) -> None:
        _make_like(self._root + path, path)
        below = [point for point in self._mounts if point.startswith(path + "/")]
        if below:
            # An overlay cannot span mounts.
            for name in os.listdir(path):
                self._show(f"{path}/{name}")
        elif self._mounts.get(path):
            self._bind_read_only(path)
        elif path in self._mounts or not self._is_empty(path):
            try:
                self._overlay(path, self._upper_of(path), path)
            except OSError:
                self._bind_read_only(path)

    @staticmethod
    def _is_empty(path: str) -> bool:
        with suppress(OSError), os.scandir(path) as entries:
            return next(entries, None) is None
        return False

    def _upper_of(self, path: str) -> str:
        """A namespace cannot copy up a folder of another user, so the way to a likely one is made beforehand."""
        writes = self._files["writes"]
        _make_like(writes + path, path)
        for folder in self._files["likely"]:
            if folder.startswith(path + "/") and os.path.isdir(folder):
                os.makedirs(writes + folder, exist_ok=True)
        return writes + path

    def _add_layer(self, layer: Layer) -> None:
        if any(point.startswith(layer["lower"] + "/") for point in self._mounts):
            raise OSError(f"{layer['lower']} has other file systems inside it.")
        for hidden in layer["hidden"]:
            path = os.path.join(layer["upper"], hidden)
            if not os.path.lexists(path):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                os.mknod(path, stat.S_IFCHR, 0)
        os.makedirs(layer["upper"], exist_ok=True)
        os.makedirs(self._root + layer["at"], exist_ok=True)
        self._overlay(layer["lower"], layer["upper"], layer["at"])

    def _add_system_folders(self) -> None:
        def add(folder: str, kind: str, flags: int = 0, options: str = "") -> None:
            os.mkdir(self._root + folder)
            kernel.mount(kind, self._root + folder, kind, flags, options)

        add("/proc", "proc")
        with suppress(OSError):
            add("/sys", "sysfs", kernel.READ_ONLY)
        add("/dev", "tmpfs", options="mode=755")
        add("/dev/shm", "tmpfs")
        add("/dev/pts", "devpts", options="newinstance,ptmxmode=0666")
        for name in filter(_DEVICES.fullmatch, os.listdir("/dev")):
            self._bind("/dev/" + name)
        for name, target in _DEVICE_LINKS.items():
            os.symlink(target, f"{self._root}/dev/{name}")
