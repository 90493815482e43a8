"""What runs inside a Python program that Tracefix debugs. Importing the package alone changes nothing."""

# Loaded while their folder is on sys.path, and before debugpy starts to trace every new thread, such as the sampler's.
import tracefix_hooks  # noqa: F401
import tracefix_watch_cpu  # noqa: F401
import tracefix_watch_memory  # noqa: F401
