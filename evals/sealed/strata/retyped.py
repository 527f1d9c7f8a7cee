"""Retyped files: different headings, notice, wording, layout and file type."""

import re
import textwrap
from collections.abc import Callable

from evals.datasets.gold import GoldPayment
from evals.datasets.invented import cases as c
from evals.datasets.invented.render import Section
from evals.sealed.file_types import OTHER_FILE_TYPES
from evals.sealed.holdfile import NOTICE, HoldFile, held
from evals.sealed.split_generator import GeneratedFile, SplitGenerator
from evals.sealed.strata.verdicts import ORDINARY

_PLANS = (*ORDINARY[1:], held(c.NO_RECORD, c.ELAPSED, cleared=1))
_REFERENCES = ("CI-{}", "CI-{}", "REQ{}", "DOC-27-{}")
_HEADINGS: tuple[Callable[[str, int], str], ...] = (
    lambda name, _: f"{name}\n{'=' * len(name)}",
    lambda name, _: f"## {name}",
    lambda name, _: f"{name}:",
    lambda name, _: name,
    lambda name, _: name.upper(),
    lambda name, _: f"{name.lower()}\n---",
    lambda name, _: f"**{name}**",
    lambda name, number: f"{number}. {name}",
)


def retyped(generator: SplitGenerator, _position: int) -> GeneratedFile:
    file = HoldFile.of(
        _renumbered(generator.payment(generator.pick(_PLANS)), generator.pick(_REFERENCES)), generator
    )
    file.lines(NOTICE)[:] = generator.pick(_NOTICES)(file.payment)
    generator.pick(_WORDING_CHANGES)(file, generator)
    generator.pick(_LAYOUT_CHANGES)(file, generator)
    heading = generator.pick(_HEADINGS)
    parts = [
        "\n".join([heading(name, number), *lines, ""])
        for number, (name, lines) in enumerate(file.sections, 1)
    ]
    title = generator.pick(("", "Accounts payable: payment hold record\nFor internal review\n\n"))
    gap = generator.pick(("\n", "\n", "\n\n", ""))
    return GeneratedFile(
        file.payment, title + gap.join(parts), file.private, generator.pick(OTHER_FILE_TYPES)
    )


def _renumbered(payment: GoldPayment, pattern: str) -> GoldPayment:
    renamed = re.sub(r"CI-(\d+)", lambda found: pattern.format(found[1]), payment.model_dump_json())
    return GoldPayment.model_validate_json(renamed)


def _wrapped(payment: GoldPayment) -> list[str]:
    refs = ", ".join(payment.hold_cited_refs)
    sentence = f"This payment is held under clause 14.2 of the subcontract pending {refs}."
    return textwrap.wrap(sentence, 38, break_on_hyphens=False)


def _in_a_sentence(payment: GoldPayment) -> list[str]:
    return [f"We are holding payment for {' and '.join(payment.hold_cited_refs)}. Please respond in 10 days."]


def _in_lower_case(payment: GoldPayment) -> list[str]:
    """Only a reference that has a block is changed, since the block shows what was meant."""
    blocks = {item.item_ref for item in payment.items}
    refs = [ref.lower().replace("-", "–") if ref in blocks else ref for ref in payment.hold_cited_refs]
    return [f"held pending {', '.join(refs)}"]


def _listed(marker: str) -> Callable[[GoldPayment], list[str]]:
    return lambda payment: [
        "Payment is held pending:",
        *(f"{marker.format(number)} {ref}" for number, ref in enumerate(payment.hold_cited_refs, 1)),
    ]


_NOTICES: tuple[Callable[[GoldPayment], list[str]], ...] = (
    _wrapped,
    _in_a_sentence,
    _in_lower_case,
    lambda payment: [f"Held for: {'; '.join(payment.hold_cited_refs)}"],
    _listed("•"),
    _listed("-"),
    _listed("{})"),
)


def _everyday_words(file: HoldFile, generator: SplitGenerator) -> None:
    words = {
        "not_received": "Not Received",
        "deficient": "Deficient",
        "satisfied": "Satisfied",
        "held": "Held",
    }
    words |= {name: generator.policy.regime_label(name) for name in generator.policy.regimes}
    words |= {
        name: generator.rng.choice((entry.label or name, *entry.aliases))
        for name, entry in generator.policy.classes.items()
    }
    value = re.compile(r"^(Class|Flag|State|Verification regime): (\w+)")
    file.edit_lines(
        lambda line: value.sub(lambda found: f"{found[1]}: {words.get(found[2], found[2])}", line)
    )


def _word_processor_dashes(file: HoldFile, generator: SplitGenerator) -> None:
    dash = generator.pick((" – ", " — "))
    file.edit_lines(lambda line: line.replace(" -- ", dash))


def _other_letter_case(file: HoldFile, generator: SplitGenerator) -> None:
    case = generator.pick((str.upper, str.title, str.lower))
    file.edit_lines(lambda line: re.sub(r"^[A-Za-z ]+:", lambda label: case(label[0]), line))


def _lined_up(file: HoldFile, generator: SplitGenerator) -> None:
    gap = generator.pick((":\t", ":\u00a0", " :    "))
    file.edit_lines(lambda line: line.replace(": ", gap, 1))


def _stray_spaces(file: HoldFile, generator: SplitGenerator) -> None:
    file.edit_lines(lambda line: " " * generator.rng.randint(0, 3) + line + " " * generator.rng.randint(0, 2))


def _sections_reordered(file: HoldFile, generator: SplitGenerator) -> None:
    banner, application, *middle, contact, notes = file.sections
    file.sections = [banner, application, *generator.rng.sample([*middle, contact], len(middle) + 1), notes]
    order = [section.heading.split()[-1] for section in file.sections]
    file.update_gold(items=tuple(sorted(file.payment.items, key=lambda item: order.index(item.item_ref))))


def _block_lines_reordered(file: HoldFile, _generator: SplitGenerator) -> None:
    file.sections = [
        Section(heading, lines[::-1] if heading.startswith("Compliance Item") else lines)
        for heading, lines in file.sections
    ]


_WORDING_CHANGES = (_everyday_words, _word_processor_dashes, _other_letter_case)
_LAYOUT_CHANGES = (_lined_up, _stray_spaces, _sections_reordered, _block_lines_reordered)
