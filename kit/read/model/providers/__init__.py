"""The protocols, by the name that PROVIDER takes. Another is one adapter and one entry here."""

from kit.read.model.providers.anthropic import ANTHROPIC
from kit.read.model.providers.openai import OPENAI_COMPATIBLE

PROVIDERS = {"openai-compatible": OPENAI_COMPATIBLE, "anthropic": ANTHROPIC}
