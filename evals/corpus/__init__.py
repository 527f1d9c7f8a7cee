"""Invented hold files. Nothing here calls the rule, so that gold is a second opinion."""
