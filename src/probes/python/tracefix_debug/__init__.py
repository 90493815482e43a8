"""What runs inside a Python program that Tracefix debugs. Importing the package alone does nothing."""
