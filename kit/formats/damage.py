"""The messages for a file that cannot be opened because it is damaged or encrypted."""

from collections.abc import Iterator
from contextlib import contextmanager

from kit.errors import HoldReasonError, UnreadableError

ENCRYPTED = "This file is encrypted. Save a copy without the password."
ENCRYPTED_MAIL = "This e-mail is encrypted. Open it, and save its text and attachments."


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Turns any failure of a parsing library into `UnreadableError`. A Rust panic is a `BaseException`."""
    try:
        yield
    except (HoldReasonError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise UnreadableError(
            f"This {kind} is damaged or cut short, and cannot be opened. Save or download it again."
        ) from error
