"""A letter's statements as phrases of the one reader of reasons, with what their place in the letter adds."""

import re
from collections.abc import Sequence

from kit.read.letters import wording
from kit.read.letters.messages import Statement
from kit.reasons.asking import Background
from kit.reasons.phrases import Phrase, Status, apply_follow_ups
from kit.reasons.reader import ReasonReader

_GIVES_A_REASON = re.compile(r"(?i)(?:hold )?reasons?\b|held for|missing|needed")
_SETTLED = re.compile(r"(?i)\b(?:resolved|settled|cleared|closed|withdrawn|lifted|completed?|finished|not)\b")


def phrases_of(
    statements: Sequence[Statement], reader: ReasonReader, background: Background
) -> dict[Phrase, Statement]:
    """A list item with no status of its own takes that of the sentence that introduces the list."""
    phrases: dict[Phrase, Statement] = {}
    lead_in: Status | None = None
    for statement in statements:
        text = wording.NOT_A_REASON.sub(lambda found: "_" * len(found[0]), statement.text)
        own = reader.phrases(text, background, wording.HELD)
        is_held = wording.HELD.search(statement.text) and not wording.RELEASED.search(statement.text)
        usual: Status | None = "open" if is_held or _GIVES_A_REASON.match(statement.text) else None
        for phrase in own:
            # "We have a backcharge" is no good news, as "we have your W-9" is.
            if phrase.having("other") and not (phrase.named or _SETTLED.search(phrase.text)):
                phrase.status = None if phrase.status == "cleared" else phrase.status
            phrase.status = phrase.status or (lead_in if statement.kind == "item" else None) or usual
        if own and (statement.kind != "item" or statement.text.endswith(":")):
            lead_in = own[-1].status or (lead_in if statement.kind == "line" else None)
        phrases |= dict.fromkeys(own, statement)
    apply_follow_ups(list(phrases), reader.requirements)
    return phrases
