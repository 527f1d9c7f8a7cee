"""The files inside winmail.dat, in which Outlook wraps the attachments of a rich-text message."""

import logging

from tnefparse import TNEF

logging.getLogger("tnefparse").setLevel(logging.ERROR)  # it warns of each property that it does not know


def wrapped_files(data: bytes) -> list[tuple[str, bytes]]:
    files = TNEF(data, do_checksum=False).attachments
    return [(file.long_filename() or "attachment", file.data) for file in files]
