"""Errors that a user can fix. Each message gives the place, the cause and the remedy."""


class HoldReasonError(Exception):
    """The command and the app show these as a message, never as a traceback."""


class PolicyError(HoldReasonError):
    """A policy cannot be used."""


class OptionError(HoldReasonError):
    """A path, date or other option cannot be used."""


class UnreadableError(HoldReasonError):
    """One input cannot be read. Loading turns this into a problem and goes on with the rest."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
