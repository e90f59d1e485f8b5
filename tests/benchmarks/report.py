"""One table for every benchmark: what was measured, and how it stands to its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    value: float
    target: float | None = None
    higher_is_better: bool = True
    unit: str = "x"
    detail: str = ""

    @property
    def verdict(self):
        if self.target is None:
            return ""
        met = self.value >= self.target if self.higher_is_better else self.value <= self.target
        return "met" if met else "SHORT"


def _amount(value, unit):
    digits = f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return digits + (unit if unit in ("x", "%") else f" {unit}")


def table(rows):
    lines = [("Measure", "Result", "Target", "", "Detail")]
    for row in rows:
        bound = "≥" if row.higher_is_better else "≤"
        target = "" if row.target is None else f"{bound} {_amount(row.target, row.unit)}"
        lines.append((row.what, _amount(row.value, row.unit), target, row.verdict, row.detail))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
