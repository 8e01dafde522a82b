"""Text with its place on a page. Units are points, and y grows downwards."""

from dataclasses import dataclass, field
from statistics import median


@dataclass(slots=True)
class Fragment:
    """Words that stand close together: a line of one column, or of one cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False


@dataclass(slots=True)
class Line:
    """Fragments on one baseline, from left to right."""

    fragments: list[Fragment]

    @property
    def text(self) -> str:
        return " ".join(fragment.text for fragment in self.fragments)

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return self.fragments[-1].right

    @property
    def main(self) -> Fragment:
        only = len(self.fragments) == 1
        return self.fragments[0] if only else max(self.fragments, key=lambda fragment: len(fragment.text))

    @property
    def baseline(self) -> float:
        return self.main.baseline

    @property
    def size(self) -> float:
        return self.main.size

    @property
    def bold(self) -> bool:
        return all(fragment.bold for fragment in self.fragments)


@dataclass(slots=True)
class Rule:
    """A drawn line, level or upright, such as a table's border."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    ocr: bool = False
    rules: list[Rule] = field(default_factory=list)


def into_lines(fragments: list[Fragment]) -> list[Line]:
    groups: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.baseline):
        first = groups[-1][0] if groups else None
        if first and fragment.baseline - first.baseline < 0.5 * min(
            max(first.size, fragment.size), 1.6 * min(first.size, fragment.size)
        ):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return [Line(sorted(group, key=lambda fragment: fragment.left)) for group in groups]


def usual_size(lines: list[Line]) -> float:
    """The size of most of the text."""
    return median([line.size for line in lines for _ in range(1 + len(line.main.text) // 20)] or [10.0])
