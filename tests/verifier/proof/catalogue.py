"""Every family of programs, by name."""

from tests.verifier.proof.families import Family, families
from tests.verifier.proof.topics import buffers, dataflow, integers, layouts, overlap, safety, values

FAMILIES: dict[str, Family] = {
    name: family
    for topic in (integers, safety, buffers, overlap, dataflow, values, layouts)
    for name, family in families(topic.PROGRAMS).items()
}
