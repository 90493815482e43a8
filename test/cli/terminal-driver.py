"""Plays a user at a terminal. Arguments: JSON steps of [text to wait for, keys or a new width], then a command."""

import fcntl
import json
import os
import pty
import struct
import sys
import termios


def resize(terminal, columns):
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 30, columns, 0, 0))


steps = json.loads(sys.argv[1])
pid, terminal = pty.fork()
if pid == 0:
    resize(0, 100)
    os.execvp(sys.argv[2], sys.argv[2:])
modes = termios.tcgetattr(terminal)
screen, answered = b"", 0
while True:
    try:
        data = os.read(terminal, 65536)
    except OSError:
        break
    if not data:
        break
    screen += data
    while steps and steps[0][0].encode() in screen[answered:]:
        prompt, keys = steps.pop(0)
        answered = screen.index(prompt.encode(), answered) + len(prompt)
        if isinstance(keys, int):
            resize(terminal, keys)
        else:
            os.write(terminal, keys.encode())
restored = termios.tcgetattr(terminal) == modes
status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
json.dump({"screen": screen.decode(errors="replace"), "status": status, "restored": restored}, sys.stdout)
