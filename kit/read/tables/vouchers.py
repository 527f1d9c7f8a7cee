"""A list of waivers may name a bill by its voucher number, which the report prints beside the invoice's."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from kit.domain.names import ref_key
from kit.read.tables.column import Column
from kit.read.tables.detect.draft import Detected
from kit.read.tables.table import Table


def use_invoice_numbers(tables: Mapping[Detected, Table]) -> None:
    """Gives each list the report's invoice numbers, where its own are those of another column there."""
    numbered = {found: table for found, table in tables.items() if "application_ref" in table}
    for table in (table for table in numbered.values() if table.layout.kind in ("items", "waiver_log")):
        column = table.columns["application_ref"]
        own = {ref_key(text) for text in column.texts if len(text) > 2}  # any column may count 1, 2, 3
        choices = [
            _invoices_by(header, found, report)
            for found, report in numbered.items()
            if report.layout.kind == "holds"
            for header in (report.layout.columns.get("application_ref"), *report.layout.unused)
            if header
        ]
        invoices = max(choices, key=lambda choice: len(own & choice.keys()), default={})
        renamed = [invoices.get(ref_key(text)) or text for text in column.texts]
        table.columns["application_ref"] = column.replaced(renamed)


def _invoices_by(header: str, found: Detected, report: Table) -> dict[str, str]:
    """From each cell of that column to its row's invoice, if it stands beside only one."""
    cells = found.sheet.columns[report.layout.headers.index(header)].take(report.lines - 1)
    rows = np.arange(len(report))
    keys = Column.of(header, cells).rewritten(ref_key).texts_at(rows)
    pairs = set(zip(keys, report.columns["application_ref"].texts_at(rows), strict=True))
    uses = Counter(key for key, _ in pairs)
    return {key: invoice for key, invoice in pairs if key and uses[key] == 1}
