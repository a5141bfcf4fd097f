"""Cuts one function, with what it refers to, out of an MLIR file, so that two files fit in one module.

This works on the text: the reproducer must show the programs as the user's compiler printed them, and
nothing here is trusted for a verdict.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from semantics.syntax.strings import STRING, as_text, unquote

_NAME = rf"(?:[\w$.-]+|{STRING})"
_COMMENT = re.compile(rf"({STRING})|//[^\n]*")
_BRACKET = re.compile(rf"{STRING}|[(\[{{}}\])\n]")
_ITEM_START = re.compile(r'[ \t]*(?:"?[a-z_]\w*\.[\w.]+|module\b|func\b|[#!][\w$.-]+\s*=|\{-#)')
_MODULE = re.compile(r'"?(?:builtin\.)?module\b')
_ALIAS = re.compile(r"([#!][\w$.-]+)\s*=")
_DEFINITION = re.compile(rf'[\w.]+\s+(?:[a-z_]+\s+|"\w+"\s+)*@({_NAME})')
_SYMBOL_NAME = re.compile(rf"sym_name\s*=\s*({STRING})")
_REFERENCE = re.compile(rf"(@|\bsym_name\s*=\s*)({_NAME})|([#!][\w$.-]+)|{STRING}")
_RESOURCE = re.compile(r'(?<=dense_resource<)(?=\w)|(?<![\w"])(?=[\w$.-]+\s*:\s*"0x)')


@dataclass(frozen=True, slots=True)
class Excerpt:
    aliases: tuple[str, ...]
    declarations: tuple[str, ...]
    """Functions without a body. They keep their names, since a library has to supply them."""
    definitions: tuple[str, ...]
    resources: tuple[str, ...]


def symbol(prefix: str, name: str) -> str:
    """How the excerpt that was cut with `prefix` refers to a symbol, whose name is as the parser gives it."""
    return f"@{_prefixed(prefix, as_text(name))}"


def _prefixed(prefix: str, name: str) -> str:
    """The new name needs no quotes."""
    return re.sub(r"[^A-Za-z0-9_.]", lambda odd: f"${ord(odd[0]):x}$", f"{prefix}_{name}")


def _read(name: str) -> str:
    return as_text(unquote(name)) if name.startswith('"') else name


def excerpt(text: str, module: tuple[str, ...], roots: tuple[str, ...], prefix: str) -> Excerpt:
    """The symbols `roots` of the module at the given path and all that they use, renamed with `prefix`."""
    top = list(_items(_COMMENT.sub(lambda found: found[1] or "", text)))
    defined = {found[1]: item for item in top if (found := _ALIAS.match(item))}
    scopes = [(path, scope) for path, scope in _scopes(top, ()) if f"@{roots[0]}" in scope]
    defined |= min(scopes, key=lambda each: each[0] != module, default=((), {}))[1]

    used: set[str] = set()
    waiting = [f"@{root}" for root in roots]
    while waiting:
        name = waiting.pop()
        if name in defined and name not in used:
            used.add(name)
            waiting += [_referent(found) for found in _REFERENCE.finditer(defined[name])]
    external = {name for name in used if _is_declaration(defined[name])}

    def renamed(found: re.Match[str]) -> str:
        name = _referent(found)
        if name not in used or name in external:
            return found[0]
        if found[3]:
            return f"{name[0]}{prefix}_{name[1:]}"
        new = _prefixed(prefix, name[1:])
        return f"@{new}" if found[1] == "@" else f'{found[1]}"{new}"'

    kept = {
        name: _RESOURCE.sub(f"{prefix}_", _REFERENCE.sub(renamed, item))
        for name, item in defined.items()
        if name in used
    }
    return Excerpt(
        aliases=tuple(item for name, item in kept.items() if name[0] != "@"),
        declarations=tuple(item for name, item in kept.items() if name in external),
        definitions=tuple(item for name, item in kept.items() if name[0] == "@" and name not in external),
        resources=tuple(_RESOURCE.sub(f"{prefix}_", item) for item in top if item.startswith("{-#")),
    )


def _referent(found: re.Match[str]) -> str:
    return "@" + _read(found[2]) if found[2] else found[3] or ""


def _is_declaration(item: str) -> bool:
    return re.match(r'"?func\b', item) is not None and re.search(r"\breturn\b", item) is None


def _items(text: str) -> Iterator[str]:
    """The ops and aliases at the top level of the text."""
    depth = start = 0
    for found in _BRACKET.finditer(text):
        mark = found[0]
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        if mark in ("\n", "}") and depth == 0 and _ITEM_START.match(text, found.end()):
            yield text[start : found.end()].strip()
            start = found.end()
    yield text[start:].strip()


def _scopes(items: list[str], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, str]]]:
    """Each module's path of names, with the symbols defined directly in it."""
    yield path, {f"@{name}": item for item in items if not _MODULE.match(item) and (name := _name(item))}
    for item in filter(_MODULE.match, items):
        start, end = _region(item)
        name = _name(item[:start] + item[end:])
        yield from _scopes(list(_items(item[start:end])), (*path, name) if name else path)


def _name(item: str) -> str | None:
    found = _DEFINITION.match(item) or _SYMBOL_NAME.search(item)
    return _read(found[1]) if found else None


def _region(module: str) -> tuple[int, int]:
    """Where the body of a module lies: within its longest outermost pair of braces that is no dictionary."""
    spans = []
    depth = start = 0
    for found in _BRACKET.finditer(module):
        if found[0] == "{":
            start = start if depth else found.end()
            depth += 1
        elif found[0] == "}":
            depth -= 1
            if depth == 0 and not module[: start - 1].rstrip().endswith(("attributes", "<")):
                spans.append((start, found.start()))
    return max(spans, key=lambda span: span[1] - span[0], default=(0, 0))
