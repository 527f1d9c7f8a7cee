"""How large an input may be. Each limit is checked before the memory is spent."""

from typing import NamedTuple

from kit.errors import UnreadableError

MB = 1_000_000


class Limit(NamedTuple):
    most: int
    wording: str
    remedy: str = "Split it into smaller files."

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.error()

    def error(self) -> UnreadableError:
        return UnreadableError(f"This is over the limit of {self.wording}. {self.remedy}")


_EXPORT = "Export it as CSV or .xlsx instead."
_STRAY_CELLS = "Delete any stray cells far below or beside the table, or split it into smaller files."

DOCUMENT_BYTES = Limit(20 * MB, "20 MB for a document")
DOCUMENT_PAGES = Limit(2_000, "2,000 pages for a document")
DOCUMENT_WORDS = Limit(1_000_000, "1,000,000 words for a document")
SCANNED_PAGES = Limit(100, "100 scanned pages for a document")
PICTURE_PIXELS = Limit(80_000_000, "80 megapixels for a picture", "Save it at a lower resolution.")
MAIL_BYTES = Limit(50 * MB, "50 MB for an e-mail", "Save its attachments, and use those.")
CONTAINER_UNPACKED = Limit(250 * MB, "250 MB unpacked for a zip file or mailbox")
CONTAINER_FILES = Limit(5_000, "5,000 files for a zip file or mailbox")
NESTING = Limit(8, "8 levels of zip files and e-mails inside one another", "Save the files, and use those.")
DOCUMENT_UNPACKED = Limit(50 * MB, "50 MB unpacked for a Word document")
REGISTER_BYTES = Limit(250 * MB, "250 MB for a table")
PRINTED_BYTES = Limit(10 * MB, "10 MB for a printed report", _EXPORT)
PRINTED_LINES = Limit(100_000, "100,000 lines for a printed report", _EXPORT)
WEB_PAGE_BYTES = Limit(50 * MB, "50 MB for a web page", _EXPORT)
REGISTER_UNPACKED = Limit(1_000 * MB, "1 GB unpacked for a table")
REGISTER_ROWS = Limit(2_000_001, "2,000,000 rows for a table")  # and the header
REGISTER_COLUMNS = Limit(2_000, "2,000 columns for a table", _STRAY_CELLS)
# A table is held as a rectangle, so one far cell costs as much as a full sheet.
DELIMITED_CELLS = Limit(125_000_000, "125,000,000 cells for a table", _STRAY_CELLS)
WORKBOOK_CELLS = Limit(20_000_000, "20,000,000 cells for a workbook", _STRAY_CELLS)
LINKED_ITEMS = Limit(
    10_000_000,
    "10,000,000 requirements, counting each under every payment that it covers",
    "Leave out the payments that were released long ago.",
)


def size_limit(name: str) -> Limit:
    """The limit for a file of this name, before it is read. Any other name gets the largest."""
    if name.lower().endswith((".eml", ".msg")):
        return MAIL_BYTES
    return DOCUMENT_BYTES if name.lower().endswith((".pdf", ".docx", ".md")) else REGISTER_BYTES
