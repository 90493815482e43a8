"""Runs one command in Linux namespaces of its own. Python serves here because Node cannot make these system calls."""
