"""Recognises this program's own exports and workspaces by their content."""

import io
import re
import zlib
from zipfile import BadZipFile, ZipFile

DATABASE = b"SQLite format 3\0"

_OWN_TEXT = re.compile(
    rb"""(?:\xef\xbb\xbf)?(?:
      \{\s*"format":\ 1,\s*"(?:as_of|since|problems|documents)"
    | source,application_ref,payee_name,project,verification_regime,payment_state,hold_set_on,amount_held,
      amount_currency,judged_on,
    | id,recorded_at,recorded_by,kind,
    | Entry,Recorded,Released\ by,Payment,
    | X-Unsent:\ 1\r?\nX-Mailer:\ hold-reason
    | [^\n]{1,300},\ judged\ on\ [^\n]{1,60}\.\n\n(?:Nothing\ open|Held\ with\ no\ current\ reason)
    | <!doctype\ html>(?s:.{0,600})
      <(?:meta\ name="generator"\ content="hold-reason"|title>Held\ payments:\ review\ pack)
    )""",
    re.VERBOSE,
)
_LARGEST_PART = 100_000  # bytes of a workbook's list of sheets, or of its properties


def is_own_output(data: bytes) -> bool:
    """Whether a file is an export or a workspace of this program's, and so no source of holds."""
    if data.startswith(DATABASE):
        return data[68:72] == b"Hold"  # SQLite's application_id
    return _is_own_workbook(data) if data.startswith(b"PK") else bool(_OWN_TEXT.match(data))


def _is_own_workbook(data: bytes) -> bool:
    try:
        with ZipFile(io.BytesIO(data)) as book:
            parts = [name for name in ("xl/workbook.xml", "docProps/core.xml") if name in book.namelist()]
            text = b"".join(book.open(name).read(_LARGEST_PART) for name in parts)
    except (BadZipFile, OSError, ValueError, RuntimeError, EOFError, zlib.error):
        return False  # its own reader will say what is wrong with it
    return b">Exported by hold-reason<" in text or (b'"Cited items"' in text and b'"Problems"' in text)
