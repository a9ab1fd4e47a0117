"""Lay out a field's history as a step chart, in percent, so that it fits any width without a script."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sitesift.service import SeriesPoint

_TOP, _BOTTOM = 8, 92


class ChartStep(NamedTuple):
    point: SeriesPoint
    x: float
    y: float
    until_x: float  # The value held up to here,
    next_y: float  # and then went to this height.


@dataclass(frozen=True, slots=True)
class Chart:
    steps: list[ChartStep]
    lowest: SeriesPoint
    highest: SeriesPoint
    end: datetime


def chart_of(points: list[SeriesPoint], until: datetime) -> Chart:
    start, end = points[0].at, max(until, points[-1].at)
    lowest, highest = (pick(points, key=lambda point: point.amount) for pick in (min, max))
    seconds, spread = (end - start).total_seconds() or 1, highest.amount - lowest.amount
    xs = [round(100 * (point.at - start).total_seconds() / seconds, 2) for point in points]
    heights = [float((point.amount - lowest.amount) / spread) if spread else 0.5 for point in points]
    ys = [round(_BOTTOM - height * (_BOTTOM - _TOP), 2) for height in heights]
    steps = list(map(ChartStep, points, xs, ys, [*xs[1:], 100], [*ys[1:], ys[-1]]))
    return Chart(steps, lowest, highest, end)
