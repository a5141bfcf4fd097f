"""The result of a benchmark, and its row in a Markdown table."""

from __future__ import annotations

from dataclasses import dataclass

from benchmarks.meters import Cost

HEADING = (
    "| Work | Time | Peak memory | Against | Its time | Its memory | Ratio | Target | Met |\n"
    "| --- | ---: | ---: | --- | ---: | ---: | ---: | --- | --- |"
)


@dataclass(frozen=True, slots=True)
class Target:
    """Upper limits."""

    time_ratio: float
    memory_ratio: float | None = None
    megabytes: float | None = None

    def __str__(self) -> str:
        text = f"≤ {self.time_ratio:.3g}"
        text += f", memory ≤ {self.memory_ratio:g}" if self.memory_ratio else ""
        return text + (f", ≤ {self.megabytes:g} MB" if self.megabytes else "")


@dataclass(frozen=True, slots=True)
class Comparison:
    work: str
    cost: Cost
    yardstick: str
    its_cost: Cost
    target: Target | None = None
    wall: bool = False
    """Whether elapsed time is compared, and not CPU time."""

    def _seconds(self, cost: Cost) -> float:
        return cost.wall if self.wall else cost.cpu

    @property
    def ratio(self) -> float:
        return self._seconds(self.cost) / self._seconds(self.its_cost)

    @property
    def missed(self) -> bool:
        if (target := self.target) is None:
            return False
        figures = (
            (self.ratio, target.time_ratio),
            (self.cost.megabytes / self.its_cost.megabytes, target.memory_ratio),
            (self.cost.megabytes, target.megabytes),
        )
        return any(limit is not None and figure > limit for figure, limit in figures)

    def _cells(self, name: str, cost: Cost) -> tuple[str, ...]:
        seconds = self._seconds(cost)
        time = f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
        return name, time, f"{cost.megabytes:.0f} MB"

    def __str__(self) -> str:
        judgement = (str(self.target), "**no**" if self.missed else "yes") if self.target else ("", "")
        sides = (*self._cells(self.work, self.cost), *self._cells(self.yardstick, self.its_cost))
        return f"| {' | '.join((*sides, f'{self.ratio:.3g}', *judgement))} |"
