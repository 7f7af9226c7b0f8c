"""How well `monitor` does: the events it catches in taxi rides, and its alarms on steady series with planted drops.

Usage: bench/monitors.py CORPORA, where CORPORA/nab/nyc_taxi.csv is from numenta/NAB.
"""

import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

SLUICE = Path(__file__).resolve().parent.parent / "build/bin/sluice"

# The first and last days of each, as NAB's authors labelled them.
TAXI_EVENTS = [
    (date(2014, 10, 30), date(2014, 11, 3)),
    (date(2014, 11, 25), date(2014, 11, 29)),
    (date(2014, 12, 23), date(2014, 12, 27)),
    (date(2014, 12, 29), date(2015, 1, 3)),
    (date(2015, 1, 24), date(2015, 1, 29)),
]
TAXI_JUDGED_FROM = date(2014, 7, 29)
TAXI_END = date(2015, 2, 1)

FIRST_DAY = date(2024, 1, 1)
DAYS = 250
# 15 days apart, so that they fall on every weekday.
DROPS = range(28, DAYS, 15)
LEFT_BY_DROP = 0.8
NOISES = [0.01, 0.02, 0.03, 0.04, 0.05]


@dataclass(frozen=True)
class Shape:
    size: int
    # From Monday.
    week: tuple[float, ...]
    growth: float


SHAPES = [
    Shape(800, (1, 1, 1, 1, 1, 1, 1), 0),
    Shape(20_000, (1, 1, 1, 1, 1, 0.3, 0.3), 0.001),
    Shape(300_000, (0.9, 0.95, 1, 1.05, 1.2, 1.3, 0.7), 0),
    Shape(5_000_000, (1.1, 1, 1, 1, 0.9, 0.6, 0.5), 0.003),
]
# For chance alone, with no other noise.
POISSON_SHAPES = [
    Shape(500, (1, 1, 1, 1, 1, 1, 1), 0),
    Shape(2_000, (1, 1, 1, 1, 1, 0.3, 0.3), 0.001),
]


def statuses(source: Path, column: str, now: date) -> dict[date, str]:
    """Of a monitor on each day's sum of `value`."""
    suite = {
        "source": str(source),
        "batch": {"column": column, "every": "day"},
        "checks": [{"monitor": {"of": "sum", "field": "value"}}],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "suite.yaml").write_text(json.dumps(suite))
        command = [str(SLUICE), "check", "--suite", "suite.yaml", "--format", "json", "--now", f"{now}T12:00:00Z"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr or done.stdout)
    return {
        date.fromisoformat(scan["scan"]["batch"][:10]): scan["tables"][0]["checks"][0]["status"]
        for scan in json.loads(done.stdout)["scans"]
    }


def report_taxi(corpora: Path) -> None:
    by_day = statuses(corpora.resolve() / "nab/nyc_taxi.csv", "timestamp", TAXI_END)
    alarms = [day for day, status in by_day.items() if status == "warned" and day >= TAXI_JUDGED_FROM]
    caught = sum(any(first <= day <= last for day in alarms) for first, last in TAXI_EVENTS)
    others = [day for day in alarms if not any(first <= day <= last + timedelta(1) for first, last in TAXI_EVENTS)]
    print(f"Taxi rides: {caught} of {len(TAXI_EVENTS)} events caught, and {len(others)} other alarms", *others)


def poisson(mean: float, chance: random.Random) -> int:
    count = 0
    time = chance.expovariate(1)
    while time < mean:
        count += 1
        time += chance.expovariate(1)
    return count


def steady_series(shape: Shape, noise: float | None) -> list[int]:
    chance = random.Random(f"{shape.size} {noise}")
    values = []
    for day in range(DAYS):
        usual = shape.size * shape.week[day % 7] * (1 + shape.growth) ** day
        value = poisson(usual, chance) if noise is None else usual * chance.gauss(1, noise)
        values.append(round(value * LEFT_BY_DROP if day in DROPS else value))
    return values


def judge_series(values: list[int]) -> list[str]:
    days = [FIRST_DAY + timedelta(day) for day in range(len(values))]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "days.csv")
        source.write_text("day,value\n" + "".join(f"{day},{value}\n" for day, value in zip(days, values, strict=True)))
        by_day = statuses(source, "day", days[-1] + timedelta(1))
    return [by_day[day] for day in days]


def report_row(name: str, judged: list[list[str]]) -> None:
    drops = [series[day] for series in judged for day in DROPS]
    ordinary = [
        status for series in judged for day, status in enumerate(series) if day not in DROPS and status != "learning"
    ]
    cells = [f"{of.count('warned')} of {len(of):,} ({of.count('warned') / len(of):.1%})" for of in (ordinary, drops)]
    print(f"| {name} | {' | '.join(cells)} |")


def report_steady() -> None:
    print("| Noise | Alarms on ordinary days | 20% drops caught |\n|---|---|---|")
    rows = {f"{noise:.0%}": [steady_series(shape, noise) for shape in SHAPES] for noise in NOISES}
    rows["Poisson"] = [steady_series(shape, None) for shape in POISSON_SHAPES]
    everything = []
    for name, all_series in rows.items():
        judged = [judge_series(values) for values in all_series]
        report_row(name, judged)
        everything += judged
    report_row("All", everything)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report_taxi(Path(sys.argv[1]))
    report_steady()
