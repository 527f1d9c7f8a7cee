"""Which cells of a column that is not read may say something about a payee."""

import re
from collections.abc import Iterator

import numpy as np

from kit.formats.legends import colours_explained
from kit.read.options import ReadOptions
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.parse import values
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key, words_of
from kit.reasons.note_words import any_of, note_words

A_SENTENCE = r"(?-i:(?:\b[a-z']+\b.*? .*?){4}\b[a-z']+\b)"  # five words in small letters
A_QUALIFIER = (
    r"\b(none|not|never|no) [a-z]|\w (only|until|since|except)\b|^nobody$"
    r"|(?-i:\([^)]*\b[a-z]{3,} [a-z]{3,})"  # or a remark in brackets
)
_SMALL_WORDS = r"(?-i:(?:^|[ (])[a-z]{2,},? (?:.* )?[a-z]{2,}(?:$|[ ,.)])|\([a-z]{2,}\S* )"
_BETWEEN_NAMES = re.compile(r"[,;] ?| (?:and|[&+/]) ")
_PROGRESS = re.compile(r"(?i)rec\w*d\b|rcvd|\b(?:sent|requested|required|paid|final)\b")
_FEWEST_FACTS = 5  # rows, before a column that is filled all the way down is taken for one of facts
_USUAL, _NEARLY_ALL = 0.6, 0.85  # of the rows
_MOST_SPELLINGS = 100  # a column with more is not one of yeses and noes
_LONGEST_LABEL = 4  # words
_RARE = 3  # times as many rows give the other answer


def telling_texts(column: Column, options: ReadOptions, *, in_report: bool) -> list[str]:
    """A column's notes. Contacts, carriers and the like are left where they are, unless a cell warns."""
    words, header = note_words(), column.header
    trouble = words.trouble if in_report else words.trouble_or_hold
    is_named = options.words.fields_named(header)
    is_of_trouble = trouble.search(header) and not (is_named or options.words.is_ignored(header))
    is_a_forms_question = header.endswith("?") and len(header.split()) > _LONGEST_LABEL
    if is_of_trouble or is_a_forms_question or ("on_hold" in is_named and not in_report):
        return [text for text in column.texts if text]
    if _holds_facts(column, options, in_report=in_report):
        others = [] if in_report else [*column.matching(A_SENTENCE), *column.matching(A_QUALIFIER)]
        others += [] if in_report else _among_names(column)
        others += _odd_ones(column, options) if not in_report or "status" in words_of(header) else []
        warnings = (
            column.matching(f"{trouble.pattern}|{any_of(words.bad_news).pattern}")
            if column.has_letters
            else []
        )
        return list(dict.fromkeys([*warnings, *others]))
    # In a hold report, a mere "Hold" or "Yes" says nothing new.
    restates = re.compile(rf"{any_of((*words.holding, 'on hold', 'yes', 'y', 'x', 'no', 'n')).pattern}\W*")
    return [
        text
        for text in column.matching(r"[^\d\s.,:/$%#()–—-]")
        if not (content.is_date(text) or (in_report and restates.fullmatch(text)) or colours_explained(text))
    ]


def _odd_ones(column: Column, options: ReadOptions) -> list[str]:
    """Where nearly every row says "OK", or "Certificate", any other word may be the opposite."""
    uses = np.bincount(column.codes, minlength=len(column.texts))
    usual = column.texts[uses.argmax()] if len(column.codes) else ""
    if usual and uses.max() >= _USUAL * uses.sum() and content.are_marks([usual], options):
        return [text for text in column.matching(r"^\D+$") if text != usual]
    is_one_word = usual.replace(" ", "").isalpha() and uses.max() >= max(
        _NEARLY_ALL * uses.sum(), _FEWEST_FACTS
    )
    if is_one_word and not _heads_a_fact(column.header):
        return [text for text in column.matching("[a-z]{3}") if text != usual]
    return []


def _among_names(column: Column) -> list[str]:
    """Where nearly every row has a name, a number or a code, words in small letters are a remark."""
    is_rare = column.matches(_SMALL_WORDS).sum() <= (1 - _NEARLY_ALL) * (~column.blank).sum()
    return column.matching(_SMALL_WORDS) if is_rare else []


def _heads_a_fact(header: str) -> bool:
    return not note_words().fact_headers.isdisjoint(words_of(header))


def _holds_facts(column: Column, options: ReadOptions, *, in_report: bool) -> bool:
    words, said = note_words(), set(words_of(column.header))
    is_full = len(column.blank) >= _FEWEST_FACTS and column.blank.mean() < 0.2
    if options.words.is_remark(column.header):
        return in_report and is_full and "memo" in said  # it describes each bill
    if not said or (said & (words.remark_headers | words.approval_headers) and said != {"signed", "by"}):
        return in_report and "status" in said  # of the invoice: "Open", "Posted"
    return is_full or options.words.is_ignored(column.header) or _heads_a_fact(column.header)


def rare_answers(column: Column, table: Table) -> Iterator[tuple[int, str]]:
    """A "No" among yeses may be bad news, as may the reverse, unless it is under a fact such as "Union"."""
    is_approval = not note_words().approval_headers.isdisjoint(words_of(column.header))
    if (_heads_a_fact(column.header) and not is_approval) or len(column.texts) > _MOST_SPELLINGS:
        return
    answers = column.rewritten(lambda text: table.options.words.answers.get(status_key(text), ""))
    counts = np.ones(len(table), bool)
    if _PROGRESS.search(column.header):  # "No" may mean "not due yet", except beside a policy's dates
        counts = ~values.read_names(table, "expires_on").blank
    for rare, usual, times in (
        [("no", "yes", 1)] if is_approval else [("yes", "no", _RARE), ("no", "yes", _RARE)]
    ):
        if times * answers.equals(rare).sum() <= answers.equals(usual).sum():
            for row in np.flatnonzero(answers.equals(rare) & counts).tolist():
                yield row, f"{column.text(row)}, where most rows say {usual}"


def short_lists(column: Column) -> Iterator[tuple[int, str]]:
    """Where most rows list "CG 20 10, CG 20 37", one that lists only the first lacks the second."""
    uses = np.bincount(column.codes, minlength=len(column.texts))
    if not len(column.codes) or uses.max() < _USUAL * uses.sum():
        return
    usual = column.texts[uses.argmax()]
    if len(listed := set(_BETWEEN_NAMES.split(usual))) > 1:
        for row in np.flatnonzero(
            column.where(lambda text: set(_BETWEEN_NAMES.split(text)) < listed)
        ).tolist():
            yield row, f"{column.text(row)}, where most rows have {usual}"
