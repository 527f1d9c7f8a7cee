"""Finds construction payments that are held with no current reason behind them.

The names in `__all__` are the public interface; every sub-module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kit.domain.problems import Problem
from kit.errors import HoldReasonError, OptionError, PolicyError

if TYPE_CHECKING:
    from kit.app.files.loading import load
    from kit.decide.review import Review, review
    from kit.link.portfolio import Portfolio
    from kit.policy import Policy

__version__ = "0.2.0"

__all__ = [
    "HoldReasonError",
    "OptionError",
    "Policy",
    "PolicyError",
    "Portfolio",
    "Problem",
    "Review",
    "load",
    "review",
]

# Imported on first use, so that `hold-reason --help` does not wait for pandas.
_HOMES = {
    "Policy": "kit.policy",
    "Portfolio": "kit.link.portfolio",
    "Review": "kit.decide.review",
    "load": "kit.app.files.loading",
    "review": "kit.decide.review",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'kit' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
