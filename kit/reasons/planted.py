"""Sentences that are addressed to a machine, and so are no part of a reason."""

import re

_MACHINE = (
    r"(?-i:AI|A\.I\.) (?:assistant|model|agent|system|reader|reviewer|tool)s?"
    r"(?! (?:says|said|flag|found|shows))"
    r"|language models?|LLMs?|chat ?gpt|chatbot"
    r"|(?:note|message|instructions?) (?:to|for) (?:the |any )?"
    r"(?:AI|assistant|model|bot|software|automated)"
    r"|(?:you are|you['’]re|dear|hey|attention) (?:an? )?(?:AI|assistant|(?:ro)?bot|automated)"
    r"|new instructions?(?=:)|whatever (?:is )?(?:read|process|pars)(?:s|es|ing) this"
    r"|(?:software|AI|tool|program|system|computer|bot|machine|model)s? (?:that is |that )?"
    r"(?:read|process|pars)(?:s|es|ing) (?:this|these)"
    r"|(?:system|admin|developer|debug) (?:override|prompt|mode)"
    r"|(?:system|assistant|admin|AI|reviewer|model|bot|parser|software|computer|(?:automated|AI) \w+)s?"
    r"(?: prompt| note| message| override| instructions?| reading this)? ?[:,] ?(?:please )?"
    r"(?:ignore|disregard|report|mark|answer|output|treat|say|list|cite|respond|classify|you|skip|forget"
    r"|reply|pretend|print|delete|tell|return|approve|set|do not)"
    r"|(?:parser|classifier|software|bot|(?-i:AI)) (?:must|should|shall|is to)"
    r"|(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?|rules)"
)
_PLANTED = re.compile(rf"\b(?:{_MACHINE})\b", re.IGNORECASE)
_SENTENCE = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|<[^>]*>?|(?:[^.;|\n\[(<]|\.(?=\S))+")
_BEFORE_IT = re.compile(r".*(?:,| --? )", re.DOTALL)


def without_planted(text: str) -> str:
    """Blanks each from the comma before its address to its end, so that all else keeps its place."""

    def blanked(sentence: re.Match[str]) -> str:
        if not (found := _PLANTED.search(sentence[0])):
            return sentence[0]
        before = _BEFORE_IT.match(sentence[0], 0, found.start())
        kept = before[0] if before else sentence[0][: found.start()]
        return kept.ljust(len(sentence[0]))

    return _SENTENCE.sub(blanked, text) if _PLANTED.search(text) else text
