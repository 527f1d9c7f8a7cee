"""A small .xlsb workbook, written record by record, since no library that we use writes one."""

from struct import pack

from tests.read.intake.writers import zipped

PLAIN, STRUCK, EUROS, DATED, RED, WINGDINGS = range(6)
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def record(kind, content=b""):
    def number(value):
        return bytes([value] if value < 0x80 else [value & 0x7F | 0x80, value >> 7])

    return number(kind) + number(len(content)) + content


def text(value):
    return pack("<I", len(value)) + value.encode("utf-16-le")


def group(kind, records):
    return record(kind, pack("<I", len(records))) + b"".join(records) + record(kind + 1)


def cell(column, value, style=PLAIN):
    start = pack("<II", column, style)
    if value is None:
        return record(1, start)
    if value == "#N/A":
        return record(3, start + b"\x2a")
    return record(6, start + text(value)) if isinstance(value, str) else record(5, start + pack("<d", value))


def row(at, *cells, hidden=False):
    return record(0, pack("<IIHBBBI", at, 0, 300, 0, 0x10 * hidden, 0, 0)) + b"".join(cells)


def styles():
    def font(name, flags=0):
        return record(43, pack("<HHHH4x8xx", 220, flags, 400, 0) + text(name))

    def fill(pattern, colour=b"\0\0\0"):
        return record(45, pack("<I", pattern) + b"\x05\0\0\0" + colour + b"\xff" + bytes(56))

    def style(number=0, font=0, fill=0):
        return record(47, pack("<HHHH6xH", 0, number, font, fill, 0x3F))

    codes = [record(44, pack("<H", 164) + text("[$€-407]0.00")), record(44, pack("<H", 165) + text("d/m/yy"))]
    cells = [style(), style(font=1), style(164), style(165), style(fill=2), style(font=2)]
    return b"".join(
        [
            record(278),
            group(615, codes),
            group(611, [font("Arial"), font("Arial", 0x08), font("Wingdings")]),
            group(603, [fill(0), fill(17), fill(1, b"\xff\0\0")]),
            group(626, [style()]),
            group(617, cells),
            record(279),
        ]
    )


def as_xlsb(rows, merges=()):
    def links(*targets):
        listed = "".join(
            f'<Relationship Id="rId{at}" Type="{LINKS}/{kind}" Target="{target}"/>'
            for at, (kind, target) in enumerate(targets, 1)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{listed}</Relationships>'

    tab = record(156, pack("<II", 0, 1) + text("rId1") + text("Subs"))
    merged = group(177, [record(176, pack("<4I", *merge)) for merge in merges])
    sheet = [record(129), record(148, bytes(16)), record(145), *rows, record(146), merged, record(130)]
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>'
            "</Types>",
            "_rels/.rels": links(("officeDocument", "xl/workbook.bin")),
            "xl/workbook.bin": record(131) + record(143) + tab + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": links(
                ("worksheet", "worksheets/sheet1.bin"), ("styles", "styles.bin")
            ),
            "xl/styles.bin": styles(),
            "xl/worksheets/sheet1.bin": b"".join(sheet),
        }
    )
