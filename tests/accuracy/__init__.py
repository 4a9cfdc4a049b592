"""The float32 sweep behind `make accuracy`: `python -m tests.accuracy --help`."""
