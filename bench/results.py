"""Keeps the latest timing of each case. `results.py` writes them into docs/performance.md and its chart."""

import json
import math
import re
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from statistics import geometric_mean

from cases import GROUPS
from workloads import FOLDER

DOCS = Path(__file__).parent.parent / "docs"
SAVED = FOLDER / "results.json"
HEADER = (
    "| Case | Rows | Command, ms | Fastest plain peer, ms | Speed-up | Goal | In process | At 1M | At 1k | Peak MB |\n"
    "|---|--:|--:|--:|--:|---|--:|--:|--:|--:|"
)
PAIR_HEADER = "| Case | Sluice, ms | Peer | Peer, ms | Speed-up | Goal |\n|---|--:|---|--:|--:|---|"

HISTORY_HEADER = "| Case | SQLite, ms | PostgreSQL, ms | Goal, ms |\n|---|--:|--:|---|"
SERVICE_HEADER = (
    "| 95th percentile, ms | SQLite | SQLite, no pauses | PostgreSQL | PostgreSQL, no pauses |\n|---|--:|--:|--:|--:|"
)


def figure(number: float) -> str:
    """Two significant digits at least."""
    return f"{number:,.{max(0, 1 - math.floor(math.log10(number)))}f}"


def against(ratio: float, goal: float) -> list[str]:
    if not goal:
        return [f"{figure(ratio)}x", ""]
    missed = ", **missed**" if ratio < goal else ""
    return [f"{figure(ratio)}x", f"{goal:g}x{missed}"]


@dataclass
class Row:
    name: str
    rows: str
    goal: float
    # By `command`, `library` or a peer's name. For the case's own size, then a million rows, then a thousand.
    seconds: dict[str, list[float]]
    megabytes: dict[str, float]

    def fastest(self, size: int = 0) -> tuple[float, str]:
        return min((times[size], peer) for peer, times in self.seconds.items() if peer in ("DuckDB", "Polars"))

    def ratio(self) -> float:
        return self.fastest()[0] / self.seconds["command"][0]

    def ratios_in_process(self) -> list[float]:
        return [self.fastest(size)[0] / own for size, own in enumerate(self.seconds.get("library", []))]

    def cells(self) -> list[str]:
        seconds, peer = self.fastest()
        tuned = "".join(f" (tuned {figure(each * 1000)})" for each in self.seconds.get("tuned", []))
        in_process = [f"{figure(ratio)}x" for ratio in self.ratios_in_process()]
        return [
            self.name,
            self.rows.replace("m", "M"),
            figure(self.seconds["command"][0] * 1000),
            f"{peer} {figure(seconds * 1000)}{tuned}",
            *against(self.ratio(), self.goal),
            *[*in_process, "", "", ""][:3],
            " / ".join(f"{self.megabytes[each]:.0f}" for each in ("command", "DuckDB") if each in self.megabytes),
        ]


@dataclass
class Pair:
    """Sluice beside one peer."""

    name: str
    ours: float
    peer: str
    theirs: float
    goal: float
    # The table of docs/performance.md that shows it.
    table: str = "others"

    def cells(self) -> list[str]:
        times = [figure(self.ours * 1000), self.peer, figure(self.theirs * 1000)]
        return [self.name, *times, *against(self.theirs / self.ours, self.goal)]


@dataclass
class Capped:
    """A case with no peer, and the most seconds that it should take. It is shown among pairs."""

    name: str
    ours: float
    cap: float

    def cells(self) -> list[str]:
        missed = ", **missed**" if self.ours >= self.cap else ""
        return [self.name, figure(self.ours * 1000), "", "", "", f"Under {self.cap * 1000:g} ms{missed}"]


@dataclass
class HistoryRow:
    """Seconds with a history in each store, and the most that they should be."""

    name: str
    sqlite: float
    postgres: float
    goal: float

    def cells(self) -> list[str]:
        times = {"SQLite": self.sqlite, "PostgreSQL": self.postgres}
        slow = " and ".join(store for store, seconds in times.items() if seconds >= self.goal)
        missed = f", **missed** in {slow}" if slow else ""
        goal = f"Under {self.goal * 1000:g}{missed}" if self.goal else ""
        return [self.name, *(f"{seconds * 1000:.1f}" for seconds in times.values()), goal]


@dataclass
class ServiceRow:
    """Seconds under each load. Those that miss the goal are in bold."""

    name: str
    latencies: list[float]
    goal: float

    def cells(self) -> list[str]:
        shown = [(figure(seconds * 1000), seconds < self.goal) for seconds in self.latencies]
        return [self.name, *(text if is_quick else f"**{text}**" for text, is_quick in shown)]


def line(result: Row | Pair | Capped | HistoryRow | ServiceRow) -> str:
    return "| " + " | ".join(result.cells()) + " |"


def pair_table(pairs: list[Pair], table: str) -> list[str]:
    return [PAIR_HEADER, *(line(pair) for pair in pairs if pair.table == table)]


def record(result: Row | Pair | Capped | HistoryRow | ServiceRow) -> None:
    print(line(result), flush=True)
    saved = json.loads(SAVED.read_text()) if SAVED.exists() else {}
    SAVED.write_text(json.dumps(saved | {f"{result.name}{getattr(result, 'peer', '')}": asdict(result)}))


def chart(rows: list[Row]) -> str:
    """Bars on a logarithmic axis, which start from the peer's speed."""

    def x(ratio: float) -> float:
        return round(560 + 52 * math.log2(min(max(ratio, 1 / 16), 32)), 1)

    height = 16 * len(rows) + 50
    parts = [f'<rect width="880" height="{height}" fill="#fff"/>']
    for ratio in (1 / 16, 1 / 4, 1, 2, 4, 8, 16):
        parts.append(f'<path d="M{x(ratio)} 42V{height - 6}" stroke="#ddd"/>')
        at_most = "≤ " if ratio == 1 / 16 else ""
        parts.append(f'<text x="{x(ratio)}" y="36" text-anchor="middle">{at_most}{ratio:.2g}x</text>')
    parts.append('<text x="560" y="16" text-anchor="middle">The whole command, against the fastest plain query</text>')
    for i, row in enumerate(sorted(rows, key=Row.ratio, reverse=True)):
        y, (left, right) = 44 + 16 * i, sorted((x(1), x(row.ratio())))
        colour = "#2b7a78" if row.ratio() >= 1 else "#d9731a"
        parts.append(f'<text x="335" y="{y + 10}" text-anchor="end">{escape(row.name.replace("`", ""))}</text>')
        parts.append(f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="12" fill="{colour}"/>')
        parts.append(f'<text x="{right + 4:.1f}" y="{y + 10}">{figure(row.ratio())}x</text>')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 {height}" font-family="sans-serif" font-size="11">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def write_docs() -> None:
    saved = json.loads(SAVED.read_text())
    rows = [Row(**saved[case.name]) for cases in GROUPS.values() for case in cases]
    on_files = {row.name for row in rows}
    of_ledger = [Row(**each) for each in saved.values() if "megabytes" in each and each["name"] not in on_files]
    pairs = [Pair(**each) for each in saved.values() if "peer" in each]
    in_process = [row.ratios_in_process()[0] for row in rows if "library" in row.seconds]
    summary = (
        f"Over these {len(rows)} cases, the geometric mean of the speed-up is "
        f"**{figure(geometric_mean(map(Row.ratio, rows)))}x** for the whole command, and "
        f"**{figure(geometric_mean(in_process))}x** in process."
    )
    page = (DOCS / "performance.md").read_text()
    for name, lines in (
        ("files", [summary, "", HEADER, *map(line, rows)]),
        ("ledger", [HEADER, *map(line, of_ledger), "", *pair_table(pairs, "ledger")]),
        (
            "batches",
            [*pair_table(pairs, "batches"), *(line(Capped(**each)) for each in saved.values() if "cap" in each)],
        ),
        ("others", pair_table(pairs, "others")),
        ("shortcuts", pair_table(pairs, "shortcuts")),
        ("history", [HISTORY_HEADER, *(line(HistoryRow(**each)) for each in saved.values() if "sqlite" in each)]),
        ("service", [SERVICE_HEADER, *(line(ServiceRow(**each)) for each in saved.values() if "latencies" in each)]),
        ("served", pair_table(pairs, "served")),
    ):
        page = re.sub(f"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", "\n".join([*lines, ""]), page, count=1)
    (DOCS / "performance.md").write_text(page)
    (DOCS / "images" / "speed.svg").write_text(chart(rows))


if __name__ == "__main__":
    write_docs()
