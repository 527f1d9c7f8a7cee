"""The rules reader: exact, free, and the default for documents."""

from kit.read.holdfile.reader import HoldFileReader, read_hold_file

__all__ = ["HoldFileReader", "read_hold_file"]
