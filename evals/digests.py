"""Short fingerprints of data and of code."""

import ast
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest(content: object) -> str:
    """Of bytes, or of anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def code_digest(paths: Iterable[Path]) -> str:
    """Of what some modules do: their layout, comments and docstrings make no difference."""
    return digest([_outline(ast.parse(path.read_bytes())) for path in sorted(paths, key=Path.as_posix)])


def _outline(node: object) -> object:
    """Like `ast.dump`, whose text differs between Python versions over fields that are empty."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        return [type(node).__name__, {name: _outline(part) for name, part in ast.iter_fields(node) if part}]
    if isinstance(node, list):
        return [_outline(part) for part in node if not _is_docstring(part)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
