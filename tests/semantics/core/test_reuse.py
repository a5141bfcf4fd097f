"""Updating tensors in place changes no result of random programs that share them in every way."""

from random import Random

import numpy as np
import pytest

from semantics.core.program import Clone
from semantics.core.reuse import reuse_storage
from semantics.core.traversal import walk
from semantics.pairing import pair_functions
from semantics.source import read_source
from tests.semantics.scalar_runs import outcome

T = "tensor<4xi32>"


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.lines = []
        self.count = 0

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text):
        self.lines.append(f"{(name := self.name())} = {text}")
        return name

    def pick(self, tensors):
        """Mostly a recent one, since only the last use of a tensor can be updated in place."""
        return tensors[-1 - min(int(self.random.expovariate(0.7)), len(tensors) - 1)]

    def block(self, tensors, indices, depth, results):
        tensors = list(tensors)
        for _ in range(self.random.randint(0, 4) if depth else 8):
            tensors += self.statement(tensors, indices, depth)
        return ", ".join(self.pick(tensors) for _ in range(results))

    def statement(self, tensors, indices, depth):
        first, second, at = self.pick(tensors), self.pick(tensors), self.random.choice(indices)
        condition = self.random.choice(("%p", "%q"))
        count = self.random.randint(1, 3)
        names, types = [self.name() for _ in range(count)], ", ".join([T] * count)
        match self.random.randrange(8 if depth < 3 else 6):
            case 0 | 1 | 2:
                old = self.emit(f"tensor.extract {second}[{self.random.choice(indices)}] : {T}")
                step = self.emit(f"arith.constant {self.count} : i32")
                new = self.emit(f"arith.addi {old}, {step} : i32")
                return [self.emit(f"tensor.insert {new} into {first}[{at}] : {T}")]
            case 3:
                return [self.emit(f"tensor.extract_slice {first}[3] [4] [-1] : {T} to {T}")]
            case 4:
                half = self.emit(f"tensor.extract_slice {second}[0] [2] [1] : {T} to tensor<2xi32>")
                into = f"{first}[1] [2] [1] : tensor<2xi32> into {T}"
                return [self.emit(f"tensor.insert_slice {half} into {into}")]
            case 5:
                return [self.emit(f"arith.select {condition}, {first}, {second} : {T}")]
            case 6:
                self.lines.append(f"{', '.join(names)} = scf.if {condition} -> ({types}) {{")
                for closing in ("} else {", "}"):
                    yielded = self.block(tensors, indices, depth + 1, count)
                    self.lines += [f"scf.yield {yielded} : {types}", closing]
            case _:
                counter, carried = self.name(), [self.name() for _ in names]
                initial = ", ".join(f"{each} = {self.pick(tensors)}" for each in carried)
                head = f"scf.for {counter} = %c0 to %n step %c1 iter_args({initial}) -> ({types})"
                self.lines.append(f"{', '.join(names)} = {head} {{")
                yielded = self.block([*tensors, *carried], [*indices, counter], depth + 1, count)
                self.lines += [f"scf.yield {yielded} : {types}", "}"]
        return names

    def function(self):
        self.lines += [f"%c{value} = arith.constant {value} : index" for value in range(3)]
        returned = self.block(["%a", "%b"], ["%c0", "%c1", "%c2"], 0, 2)
        head = f"func.func @f(%a: {T}, %b: {T}, %p: i1, %q: i1, %n: index) -> ({T}, {T}) {{"
        return "\n".join((head, *self.lines, f"return {returned} : {T}, {T}", "}"))


def clones(function):
    return sum(isinstance(each, Clone) for each in walk(function.body))


@pytest.mark.parametrize("first_seed", range(0, 120, 30))
def test_reuse_keeps_the_results(first_seed):
    saved = 0
    for seed in range(first_seed, first_seed + 30):
        source = read_source(text := Writer(seed).function(), "test.mlir")
        plain = pair_functions(source, source)[0].lower(reuse=False).before
        reused = reuse_storage(plain)
        saved += clones(plain) - clones(reused)
        tensors = np.arange(8, dtype=np.int32).reshape(2, 4) * 1000
        for rest in ((True, False, 2), (False, True, 3), (True, True, 0)):
            assert outcome(reused, *tensors, *rest) == outcome(plain, *tensors, *rest), text
    assert saved > 0
