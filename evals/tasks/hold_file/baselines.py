"""The two baseline readers, the floor and the stub. Neither calls a model."""

from dataclasses import replace

from evals.datasets.cells import UNKNOWN, Cells
from evals.datasets.invented.cases import FLAT_WINDOW_DAYS
from kit.domain.records import Payment
from kit.formats.text import SourceText
from kit.llm.calls import Answer, Call, Prompt
from kit.policy import Policy
from kit.read.holdfile import read_hold_file
from kit.read.options import ReadOptions

FLAT_POLICY = Policy.from_dict(
    {"format": 1, "classes": {"any": {"window_days": FLAT_WINDOW_DAYS}}, "regimes": {"any": {}}}
)


def as_a_spreadsheet_sees(payment: Payment) -> Payment:
    """The floor's view of a payment: one class and one regime for `FLAT_POLICY`, and no evidence dates."""
    items = tuple(
        replace(
            item,
            item_class="any",
            flag_status="open" if item.flag_status == "awaiting_review" else item.flag_status,
            evidence_received=None,
            unknown=item.unknown - {"item_class", "evidence_received"},
        )
        for item in payment.items
    )
    unknown = payment.unknown - {"verification_regime"}
    return replace(payment, verification_regime="any", items=items, unknown=unknown)


def stub(options: ReadOptions) -> Call:
    """Answers in place of a model. It sees only the prompt, so it misses whatever the prompt leaves out."""

    def answer(prompt: Prompt) -> Answer:
        payments = read_hold_file(SourceText("prompt", prompt.document), options).payments
        if not payments:
            return Answer(f'{{"application_ref": "{UNKNOWN}", "items": []}}')
        return Answer(Cells.of(payments[0]).model_dump_json())

    return answer
