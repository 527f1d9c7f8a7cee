"""Reads hold files by rule, with no model. A hold file is a text with headed sections for each payment.

`lines` classifies each line, `sections` groups the lines, `outline` finds the line of each value, and
`payment` reads the values. The middle two depend only on a file's layout, so they are cached across files.
"""

from kit.read.holdfile.reader import HoldFileReader, read_hold_file

__all__ = ["HoldFileReader", "read_hold_file"]
