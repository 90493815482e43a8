"""Runs cells in IPython. Each input line is a cell's code as JSON; each output line is that cell's result."""

import contextlib
import io
import json
import sys

from IPython.core.interactiveshell import InteractiveShell


class Shell(InteractiveShell):
    error = None

    def _showtraceback(self, etype, evalue, stb):
        # The hook from which Jupyter's kernel takes its error message.
        self.error = {"ename": etype.__name__, "evalue": str(evalue), "traceback": stb}


shell = Shell.instance(colors="Neutral")
sys.path[0] = ""
for line in sys.stdin:
    shell.error = None
    count = shell.execution_count
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        shell.run_cell(json.loads(line), store_history=True)
    print(json.dumps({"count": count, "printed": printed.getvalue(), "error": shell.error}), flush=True)
