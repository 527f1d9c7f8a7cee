"""Writes a small Outlook .msg file: MAPI properties inside a compound file."""

import struct

_END, _FREE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def message(subject, body, attachments=(), sent="", header=32, more=None):
    """An attachment is a name and bytes, or a name and another message made with `header=24`."""
    texts = {
        0x0037: subject,
        0x1000: body,
        0x001A: "IPM.Note",
        0x007D: f"From: al@example.com\nDate: {sent}\n",
    }
    storage = _properties(texts | (more or {}), header)
    for at, (name, content) in enumerate(attachments):
        is_message = isinstance(content, dict)
        attached = _properties({0x3707: name, 0x3712: name} | ({} if is_message else {0x3701: content}), 8)
        storage[f"__attach_version1.0_#{at:08X}"] = (
            attached | {"__substg1.0_3701000D": content} if is_message else attached
        )
    return storage


def _properties(values, header):
    streams, table = {}, bytes(header)
    for number, value in values.items():
        kind, data = (0x0102, value) if isinstance(value, bytes) else (0x001F, value.encode("utf-16-le"))
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, number, 6, len(data))
    return streams | {"__properties_version1.0": table}


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.chain = size, b"", []

    def add(self, data):
        start, count = len(self.chain), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.chain += [*range(start + 1, start + count), _END][:count]
        return start if count else _END

    def table(self):
        return struct.pack(f"<{len(self.chain)}I", *self.chain)


def as_msg(root):
    large, small, entries = _Sectors(512), _Sectors(64), []

    def add(name, content):
        entry = {"name": name, "type": 1, "next": _FREE, "child": _FREE, "start": 0, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, bytes):
            entry.update(
                type=2, size=len(content), start=(small if len(content) < 4096 else large).add(content)
            )
            return number
        for child in [add(*named) for named in content.items()]:
            entries[child]["next"], entry["child"] = entry["child"], child
        return number

    add("Root Entry", root)
    entries[0].update(type=5, start=large.add(small.data), size=len(small.data))
    small_table = large.add(small.table())
    directory = large.add(b"".join(map(_entry, entries)))
    table, large.chain = len(large.chain), [*large.chain, _TABLE]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9I",
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        directory,
        0,
        4096,
        small_table,
        -(-len(small.chain) // 128),
        _END,
        0,
        table,
    )
    return header.ljust(512, b"\xff") + large.data + large.table().ljust(512, b"\xff")


def _entry(entry):
    name = f"{entry['name']}\0".encode("utf-16-le")
    links = (entry["type"], 1, _FREE, entry["next"], entry["child"])
    return struct.pack("<64sHBB3I36xIQ", name, len(name), *links, entry["start"], entry["size"])
