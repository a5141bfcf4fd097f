"""Saves each counterexample of a report in a folder of its own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from semantics.syntax.splits import split_texts
from verifier.counterexample.folder import Subject, save
from verifier.errors import UserError
from verifier.files import make_folder
from verifier.report.html import html_report
from verifier.report.markdown import markdown_report
from verifier.report.model import FunctionReport, Report


def save_counterexamples(report: Report, directory: Path) -> Report:
    """Returns the report with `saved` filled in. Raises `UserError` if the directory cannot be written."""
    passes = tuple(
        replace(each, report=save_counterexamples(each.report, directory)) for each in report.passes
    )
    functions = tuple(_saved(report, function, directory) for function in report.functions)
    return replace(report, passes=passes, functions=functions)


def _saved(report: Report, function: FunctionReport, directory: Path) -> FunctionReport:
    example = function.counterexample
    if not example:
        return function
    assert report.job
    if report.job.inplace:
        why = "a compiler would decide anew what is in place"
        example = replace(example, evidence=replace(example.evidence, driver=None, no_driver=why))
    options, compiler = report.job.options, report.job.compiler
    split = function.id.split if options.split_input_file else None
    before, after = (
        program.text if split is None else split_texts(program.text)[split]
        for program in report.programs(function)
    )
    subject = Subject(
        before,
        after,
        function.name,
        function.id.module,
        split,
        assumed=function.assumed,
        where=function.where,
        pure=options.pure,
        effectful=options.effectful,
        compiler=compiler.name if compiler else None,
        flags=compiler.flags if compiler else (),
        required=function.required,
        inplace=report.job.inplace,
    )
    alone = Report((function,), job=report.job, compiler=compiler)
    extra = {"report.html": html_report(alone), "report.md": markdown_report(alone)}
    make_folder(directory)
    try:
        return replace(function, saved=str(save(directory, subject, example, extra=extra)))
    except OSError as error:
        raise UserError(f"cannot save under {directory}: {error.strerror}", "output") from None
    except UnicodeEncodeError:
        raise UserError(
            f"cannot save under {directory}: an option or a flag is not UTF-8", "output"
        ) from None
