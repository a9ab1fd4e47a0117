"""Fit a table of weights by coordinate search, and write the numbers back into its source file.

A table is a plain class of numbers, which the model reads at call time:

    class RankingWeights:
        label_bonus = 1.3  # A comment, which stays.
        max_depth = 7  # A whole number stays whole.
"""

import ast
import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from training.folds import FOLDS, folds

Values: TypeAlias = dict[str, float]

FACTORS = (0.8, 1.25, 0.5, 2.0)  # The smaller steps come first, and so win a tie.
STEPS_FROM_ZERO = (0.25, -0.25, 1.0, -1.0)
ROUNDS = 3
NEGLIGIBLE = 1e-9


def values_of(table: type) -> Values:
    return {name: value for name, value in vars(table).items() if type(value) in (int, float)}


@contextmanager
def applied(table: type, values: Values) -> Iterator[None]:
    """Let the model run with other values for a while."""
    before = values_of(table)
    try:
        for name, value in values.items():
            setattr(table, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(table, name, value)


def neighbours(value: float) -> list[float]:
    """The values to try in place of one, rounded to what a reader of the table can take in."""
    near: list[float]
    if isinstance(value, int):
        near = [value - 1, value + 1, *(round(value * factor) for factor in FACTORS)]
    else:
        near = [float(f"{value * factor:.3g}") for factor in FACTORS] if value else list(STEPS_FROM_ZERO)
    return [each for each in dict.fromkeys(near) if each != value]


def robust_gain(gains: Sequence[float]) -> float:
    """The sum of the sites' gains without the largest, or 0 unless more sites win than lose.

    So a weight never moves for the sake of one site.
    """
    winners = sum(gain > NEGLIGIBLE for gain in gains)
    losers = sum(gain < -NEGLIGIBLE for gain in gains)
    return sum(gains) - max(gains) if winners > losers else 0.0


class Search:
    """Fits `table` so that the mean of `score(site)` is highest. `score` runs the model as the table stands.

    Only the weights in `names` move, if it is given, and those in `bounds` stay within theirs. A site is
    scored once for each set of values, so the folds share most of their work.
    """

    def __init__(
        self,
        table: type,
        score: Callable[[str], float],
        *,
        names: Iterable[str] | None = None,
        bounds: Mapping[str, tuple[float, float]] | None = None,
        rounds: int = ROUNDS,
    ) -> None:
        self._table, self._score, self._rounds = table, score, rounds
        self._start = values_of(table)
        self._names = list(self._start if names is None else names)
        self._bounds = bounds or {}
        self._known: dict[tuple[float, ...], dict[str, float]] = {}

    def scores(self, values: Values, sites: Sequence[str]) -> list[float]:
        known = self._known.setdefault(tuple(values[name] for name in self._start), {})
        with applied(self._table, values):
            known.update({site: self._score(site) for site in sites if site not in known})
        return [known[site] for site in sites]

    def fit(self, sites: Sequence[str]) -> Values:
        """The best values for these sites, starting from the table's."""
        values = self._start
        for _ in range(self._rounds):
            before = values
            for name in self._names:
                values = self._step(values, name, sites)
            if values == before:
                break
        return values

    def cross_validate(self, sites: Sequence[str], count: int = FOLDS) -> dict[str, float]:
        """Each site's score, with values that were fitted on other sites."""
        scores: dict[str, float] = {}
        for training, held_out in folds(sites, count):
            scores.update(zip(held_out, self.scores(self.fit(training), held_out), strict=True))
        return scores

    def run(
        self,
        sites: Sequence[str],
        *,
        write: bool,
        count: int = FOLDS,
        figure: Callable[[str], float] | None = None,
    ) -> None:
        """What a script does: print the figures and the weights that move, and rewrite the table if asked.

        `figure` scores a site for printing, where `score` is only a smooth stand-in for it.
        """
        judge = self if figure is None else Search(self._table, figure)
        print(f"as the table stands: {fmean(judge.scores(self._start, sites)):.3f} over {len(sites)} sites")
        fits = ((self.fit(training), held_out) for training, held_out in folds(sites, count))
        print(f"cross-validated: {fmean(score for fit in fits for score in judge.scores(*fit)):.3f}")
        values = self.fit(sites)
        print(f"fitted on all sites: {fmean(judge.scores(values, sites)):.3f}")
        for name, value in values.items():
            if value != self._start[name]:
                print(f"  {name}: {self._start[name]} -> {value}")
        if write:
            rewrite(self._table, values)

    def _step(self, values: Values, name: str, sites: Sequence[str]) -> Values:
        low, high = self._bounds.get(name, (-math.inf, math.inf))
        present = self.scores(values, sites)
        best, best_gain = values, 0.0
        for value in neighbours(values[name]):
            if low <= value <= high:
                tried = values | {name: value}
                pairs = zip(self.scores(tried, sites), present, strict=True)
                gain = robust_gain([new - old for new, old in pairs])
                if gain > best_gain + NEGLIGIBLE:
                    best, best_gain = tried, gain
        return best


def rewrite(table: type, values: Values) -> None:
    """Put the values into the table's source file. All else in it stays as it is."""
    path = Path(inspect.getfile(table))
    source = path.read_bytes()  # The parser counts columns in bytes.
    lines = source.splitlines(keepends=True)
    classes = (node for node in ast.parse(source).body if isinstance(node, ast.ClassDef))
    for statement in next(node for node in classes if node.name == table.__name__).body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=number)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as number)
            ) if name in values and values[name] != ast.literal_eval(number):
                line, text = lines[number.lineno - 1], repr(values[name]).encode()
                lines[number.lineno - 1] = line[: number.col_offset] + text + line[number.end_col_offset :]
    path.write_bytes(b"".join(lines))
