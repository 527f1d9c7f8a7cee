"""What a reason mentions only to say that it is over: "backcharge settled, still need the W-9"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kit.reasons.phrases import Phrase, mean

_WHEN = (
    r"(?: (?:with|w/|per|by) ?(?:the )?\w+| in full)?(?: (?:on |in |last |this |as of )?"
    r"(?:(?:mon|tue|wed|thu|fri)\w*|now|today|yesterday|week|month|already|\d+/[\d/]+))?$"
)
_IS_OVER = re.compile(
    r"(?i)\b(?:settled|resolved|cleared(?: up)?|closed(?: out)?|withdrawn|lifted|released|dismissed|reversed"
    r"|(?:worked|sorted|straightened) out|done|completed?|finished|fine|ok|good|passed|satisfied|agreed"
    r"|corrected|dropped|waived|(?:is|are) over|taken care of|signed off|paid (?:back|off)"
    r"|(?:is|was|are|were|been|now) (?:fixed|repaired)"
    r"|(?:owner|client|we got|we were)(?: has)?(?: now)? (?:funded|paid)(?: us)?"
    rf"|(?:CO|order|PM)(?: ?#?\d+)?(?: is| was| has)? approved){_WHEN}"
)
_CAME_BACK = re.compile(
    rf"(?i)\w (?:signed|executed|returned|came(?: back)?|is back|submitted|uploaded|filed|logged){_WHEN}"
)
_NEVER_WAS = re.compile(
    r"(?i)^(?:there is |there's |this is |it is |it's )?(?:no|not an?) (?:dispute|back ?charge)"
    r"|\b(?:not|isn['’]?t) an? (?:\S+ ){1,3}(?:issue|problem|hold|thing|matter)$"
    r"|^no (?:issues?|problems?|quarrel) (?:with|on|about) (?:the |their )?\w+$"
    r"|^(?:(?:this|it)(?: is|['’]s) not|(?:this|it) isn['’]?t|not) "
    r"(?:about|because of|held for) (?:\S+ ){0,2}\S+$"
    r"|^no (?:\S+ ){1,3}(?:required|needed|necessary) (?:on|for) this\b"
)
_NOT_YET = re.compile(
    r"(?i)\b(?:not?|never|\w+n['’]?t|when|if|after|be|to|get\w*|half\w*|part\w*|almost|nearly|mostly|about"
    r"|only|says?|claims|want\w*|make sure|verify|confirm)\b|%"
)
_OF_THE_LAST = re.compile(
    r"(?i)(?:now|since|(?:that|which|it)(?:['’]s| is| was| has been)(?: now)?) "
    r"(?:resolved|settled|fixed|cleared|received|renewed|in|done)(?: now)?"
)


def settle(phrases: Sequence[Phrase]) -> None:
    """Only beside something that is still asked for. Leaving a reason out is always a guess."""
    for before, phrase in pairwise([Phrase(), *phrases]) if phrases[1:] else ():
        is_in_a_list = before.status == "open" and before.status_first and phrase.opener is None
        if before.names_something and _OF_THE_LAST.fullmatch(phrase.text):
            over = [before, phrase]
        elif not is_in_a_list and _is_over(phrase):
            over = [phrase]
        else:
            continue
        if any(one.named and one.status != "cleared" for one in phrases if one not in over):
            for one in over:
                mean(one, one.named)
                one.status = "cleared"


def _is_over(phrase: Phrase) -> bool:
    if phrase.is_a_condition or phrase.is_an_exception:
        return False
    if _NEVER_WAS.search(phrase.text):
        return phrase.names_something
    is_open = bool(phrase.having("open")) and not phrase.text.endswith(" dropped")
    if is_open or phrase.has("request") or phrase.has("hold") or _NOT_YET.search(phrase.text):
        return False
    if phrase.having("other"):
        return bool(_IS_OVER.search(phrase.text))
    return bool(phrase.named and phrase.status != "cleared" and _CAME_BACK.search(phrase.text))
