"""A value that was found among other words."""

from typing import Generic, NamedTuple, TypeVar

Value_co = TypeVar("Value_co", covariant=True)


class Found(NamedTuple, Generic[Value_co]):
    value: Value_co
    start: int  # in the text that was searched
    end: int
