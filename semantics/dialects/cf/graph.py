"""Dominance in a graph of blocks, after Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm"."""

from __future__ import annotations

from semantics.core.program import UnsupportedError
from semantics.dialects import Region
from semantics.dialects.cf.ops import Edge, edges
from semantics.registry import definition_of
from semantics.syntax.ir import Block

RETURN = Block()
"""Stands for leaving the region. Nothing is ever put in it."""


class Graph:
    """The blocks that can be reached from the entry of a region."""

    def __init__(self, region: Region) -> None:
        self.entry = region.blocks[0]
        self.edges: dict[Block, list[Edge]] = {}
        blocks = self._reverse_postorder()
        self.order = {block: position for position, block in enumerate([*blocks, RETURN])}
        self.entries: dict[Block, list[Block]] = {block: [] for block in blocks}
        """The source of each edge into a block that is not a back edge."""
        self.back_edges: dict[Block, list[tuple[Block, Edge]]] = {}
        for block in blocks:
            for edge in self.edges[block]:
                if self.order[edge.target] > self.order[block]:
                    self.entries[edge.target].append(block)
                else:
                    self.back_edges.setdefault(edge.target, []).append((block, edge))
        self.children: dict[Block, list[Block]] = {block: [] for block in blocks}
        self._find_dominators(blocks)
        self._spans = self._number_subtrees(blocks)
        self.exits = self._find_exits(blocks)
        """Where control can go once it leaves the blocks that a block dominates, that block included."""

    def dominates(self, block: Block, other: Block) -> bool:
        return other is not RETURN and self._spans[other].start in self._spans[block]

    def subtree(self, root: Block) -> list[Block]:
        blocks = [root]
        for block in blocks:
            blocks += self.children[block]
        return blocks

    def _reverse_postorder(self) -> list[Block]:
        finished, stack = [], [(self.entry, iter(self._visit(self.entry)))]
        while stack:
            edge = next((each for each in stack[-1][1] if each.target not in self.edges), None)
            if edge is None:
                finished.append(stack.pop()[0])
            else:
                stack.append((edge.target, iter(self._visit(edge.target))))
        return finished[::-1]

    def _visit(self, block: Block) -> list[Edge]:
        last = block.operations[-1] if block.operations else None
        definition = None if last is None else definition_of(last.name)
        if last is not None and (definition is None or definition.unsupported):
            raise UnsupportedError(f"{last.name} is not known, and it ends a block", last.origin)
        self.edges[block] = edges(last) if last else []
        return self.edges[block][::-1]

    def _find_dominators(self, blocks: list[Block]) -> None:
        """One pass is enough, since in a reducible graph back edges do not affect dominance."""
        parent: dict[Block, Block] = {}
        for block in blocks[1:]:
            common = self.entries[block][0]
            for other in self.entries[block][1:]:
                while common is not other:
                    if self.order[common] > self.order[other]:
                        common = parent[common]
                    else:
                        other = parent[other]
            parent[block] = common
            self.children[common].append(block)

    def _number_subtrees(self, blocks: list[Block]) -> dict[Block, range]:
        sizes: dict[Block, int] = {}
        for block in reversed(blocks):
            sizes[block] = 1 + sum(sizes[child] for child in self.children[block])
        spans = {self.entry: range(sizes[self.entry])}
        for block in blocks:
            start = spans[block].start + 1
            for child in self.children[block]:
                spans[child] = range(start, start := start + sizes[child])
        return spans

    def _find_exits(self, blocks: list[Block]) -> dict[Block, set[Block]]:
        for head, sources in self.back_edges.items():
            for source, _ in sources:
                if not self.dominates(head, source):
                    raise UnsupportedError(
                        "a loop with two entries is not supported", source.operations[-1].origin
                    )
        exits: dict[Block, set[Block]] = {}
        for block in reversed(blocks):
            stuck = bool(block.operations) and block.operations[-1].name == "ub.unreachable"
            direct = {edge.target for edge in self.edges[block]} or (set() if stuck else {RETURN})
            reached = direct.union(*(exits[child] for child in self.children[block]))
            exits[block] = {target for target in reached if not self.dominates(block, target)}
        return exits
