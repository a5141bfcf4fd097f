"""The polyhedral model of one function. Everything in it is worked out on demand, once."""

from __future__ import annotations

from dataclasses import replace

from semantics.core.program import Parameter
from verifier.polyhedral.approach import PLAIN, Approach
from verifier.polyhedral.context import Context
from verifier.polyhedral.dataflow import Dataflow
from verifier.polyhedral.domains import Domains
from verifier.polyhedral.elementary import Elementary
from verifier.polyhedral.indices import Indices
from verifier.polyhedral.neutral import Neutrals
from verifier.polyhedral.overlap import Overlap
from verifier.polyhedral.places import Places
from verifier.polyhedral.scopes import Structure
from verifier.polyhedral.values import Values
from verifier.polyhedral.writes import Writes


class Model:
    """The parts call one another: a mask in memory decides a domain, which decides what was last written."""

    def __init__(
        self,
        program: Elementary,
        context: Context,
        *,
        before: Model | None = None,
        overlapping: frozenset[str] = frozenset(),
        approach: Approach = PLAIN,
        signed_zeros: bool = True,
    ) -> None:
        self.program = program
        self.context = context
        self.approach = approach
        self.is_before = before is None
        self.inputs: dict[str, Parameter] = (
            before.inputs if before else {each.key: each for each in program.function.parameters}
        )
        """The parameters of *before*, whose types say what the inputs are."""
        self.structure = Structure(program)
        self.domains = Domains(self)
        self.indices = Indices(self)
        self.places = Places(self)
        self.overlap: Overlap = before.overlap if before else Overlap(self, overlapping, approach.lumped)
        self.writes = Writes(self)
        self.dataflow = Dataflow(self)
        neutrals = None
        if approach.drop_neutral:
            keeping = replace(approach, drop_neutral=False)
            plain = Model(program, context, before=before, overlapping=overlapping, approach=keeping)
            neutrals = Neutrals(plain, signed_zeros=signed_zeros)
        self.values = Values(self, neutrals)
