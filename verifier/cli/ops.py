"""List the supported ops, those of plugins too, and the ops that cannot be modelled."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from textwrap import fill

from verifier.cli.output import print_json
from verifier.job import Options
from verifier.report.json_form import FORMAT
from verifier.worker.pool import WORKERS


@dataclass(frozen=True, slots=True)
class OpEntry:
    name: str
    aliases: tuple[str, ...]
    """Its names in other releases."""
    unsupported: str | None


def configure(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--markdown", action="store_true", help="print the page docs/ops.md")


def run(arguments: Namespace) -> int:
    with WORKERS.borrow() as worker:
        ops: list[OpEntry] = worker.call(f"{__name__}:list_ops", None, Options().memory_limit)
    if arguments.json:
        print_json({"format": FORMAT, "ops": [asdict(op) for op in ops]})
    else:
        print("\n".join(_markdown(ops) if arguments.markdown else _plain(ops)))
    return 0


def list_ops(_: None) -> Iterator[list[OpEntry]]:
    """Runs in the worker, since the dialects import lark and numpy."""
    from semantics.registry import all_definitions
    from verifier.worker.reading import as_user_error

    with as_user_error():
        yield [OpEntry(each.name, each.aliases, each.unsupported or None) for each in all_definitions()]


def _by_dialect(ops: Sequence[OpEntry]) -> dict[str, list[str]]:
    names = sorted(op.name for op in ops if not op.unsupported)
    return {dialect: list(group) for dialect, group in groupby(names, lambda name: name.partition(".")[0])}


def _by_reason(ops: Sequence[OpEntry]) -> dict[str, list[str]]:
    reasons = dict.fromkeys(op.unsupported for op in ops if op.unsupported)
    return {reason: [op.name for op in ops if op.unsupported == reason] for reason in reasons}


def _plain(ops: Sequence[OpEntry]) -> Iterator[str]:
    sections = {f"{dialect} ({len(names)})": names for dialect, names in _by_dialect(ops).items()}
    sections |= {f"not modelled: {reason}": names for reason, names in _by_reason(ops).items()}
    for title, names in sections.items():
        yield title
        yield fill(" ".join(names), 100, initial_indent="  ", subsequent_indent="  ")


def _markdown(ops: Sequence[OpEntry]) -> Iterator[str]:
    def row(first: str, names: Sequence[str]) -> str:
        return f"| {first} | {', '.join(f'`{name}`' for name in names)} |"

    yield "# Supported ops\n"
    yield "This page is the output of `mlir-prove ops --markdown`. Any other op is an unknown op:"
    yield "an event that both sides must perform alike, unless `--pure` or `--effectful` declares it.\n"
    yield "| Dialect | Ops |\n| --- | --- |"
    for dialect, names in _by_dialect(ops).items():
        yield row(f"{dialect} ({len(names)})", [name.partition(".")[2] for name in names])
    yield "\n## Not modelled\n\nA function that holds one of these is `unknown`, unless it is unchanged.\n"
    yield "| Reason | Ops |\n| --- | --- |"
    yield from (row(reason, names) for reason, names in _by_reason(ops).items())
    yield "\n## Names in other releases\n\n| Op | Also read as |\n| --- | --- |"
    yield from (row(f"`{op.name}`", op.aliases) for op in ops if op.aliases)
