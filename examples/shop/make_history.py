"""Makes a folder with the shop's suite and data, and replays five weeks of daily scans there, up to now.

The data is made up. The scans, the triage and the waiver all go through the `sluice` command.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

Row = dict[str, object]

DAYS = 35

# In the order in which they are loaded, each with the hours from its scan to the day's last.
TABLES = {"inventory": 9.2, "customers": 5.5, "events": 2.1, "orders": 0.3, "payments": 0}

# The days on which something is wrong, counted back from today.
EVENTS_REPLAYED = (18, 17, 0)
ORDERS_CUT_SHORT = (12,)
INVENTORY_ABSENT = (15,)
INVENTORY_STALE = (8, 7)
BAD_ADDRESSES = range(7)
NEW_PAYMENT_METHOD = range(5)
TOTALS_MISSING = range(2)


@dataclass(frozen=True)
class Day:
    ago: int
    ends_at: datetime

    def scanned_at(self, table: str) -> datetime:
        return self.ends_at - timedelta(hours=TABLES[table])

    def random(self, table: str) -> random.Random:
        return random.Random(f"{table} {self.ago}")

    def size(self, table: str, usual: int) -> int:
        """The shop grows a little, and is quieter on two days of the seven."""
        quietness = 0.88 if self.ago % 7 in (3, 4) else 1
        return round(usual * (1 - self.ago / 300) * quietness * self.random(table).uniform(0.96, 1.04))

    def times(self, table: str, usual: int) -> Iterator[str]:
        """One for each of a table's rows, spread over the day before its scan."""
        count = self.size(table, usual)
        return (iso(self.scanned_at(table) - timedelta(days=1 - number / count)) for number in range(count))


def iso(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def customers(day: Day) -> list[Row]:
    chance = random.Random("customers")
    rows: list[Row] = [
        {
            "customer_id": number,
            "email": f"customer{number}@example.com",
            "country": chance.choice(["DE", "DE", "FR", "GB", "NL", "SE"]),
            "plan": chance.choice(["basic", "basic", "plus"]),
        }
        for number in range(1, 1500 + 9 * (DAYS - day.ago))
    ]
    if day.ago in BAD_ADDRESSES:
        for row in rows[1745:1748]:
            row["email"] = f"customer{row['customer_id']}@example"
    return rows


def orders(day: Day) -> list[Row]:
    chance = day.random("orders")
    rows: list[Row] = [
        {
            "order_id": f"ORD-{(DAYS - day.ago) * 2000 + number:06}",
            "customer_id": chance.randint(1, 1500),
            "channel": chance.choice(["web", "web", "app"]),
            "quantity": chance.randint(1, 6),
            "total": f"{chance.lognormvariate(4.2, 0.5):.2f}",
            "placed_at": placed_at,
            "load_note": "",
        }
        for number, placed_at in enumerate(day.times("orders", 1200))
    ]
    if day.ago in TOTALS_MISSING:
        for row in chance.sample(rows, 2 if day.ago else 4):
            note = f"The marketplace sent no price for bundle B-{chance.randint(100, 999)}"
            row.update(channel="marketplace", total="", load_note=note)
    if day.ago == 0:
        rows[311]["quantity"] = 0
    return rows[: len(rows) * 2 // 5] if day.ago in ORDERS_CUT_SHORT else rows


def payments(day: Day, placed: list[Row]) -> list[Row]:
    chance = day.random("payments")
    rows: list[Row] = [
        {
            "payment_id": str(order["order_id"]).replace("ORD", "PAY"),
            "order_id": order["order_id"],
            "method": chance.choice(["card", "card", "card", "transfer", "wallet"]),
            "amount": order["total"],
            "currency": "EUR",
        }
        for order in placed
        if order["total"] and chance.random() < 0.94
    ]
    if day.ago in NEW_PAYMENT_METHOD:
        for row in chance.sample(rows, chance.randint(1, 2)):
            row["method"] = "gift_card"
    return rows


def events(day: Day) -> list[Row]:
    chance = day.random("events")
    rows: list[Row] = [
        {
            "event_id": f"EV-{(DAYS - day.ago) * 5000 + number:07}",
            "customer_id": chance.randint(1, 1500) if chance.random() > 0.015 else "",
            "kind": chance.choice(["view", "view", "view", "search", "add_to_cart", "checkout"]),
            "occurred_at": occurred_at,
        }
        for number, occurred_at in enumerate(day.times("events", 3000))
    ]
    return rows + rows[900 : chance.randint(1100, 1400)] if day.ago in EVENTS_REPLAYED else rows


def inventory(day: Day) -> list[Row]:
    chance = day.random("inventory")
    days_stale = max(INVENTORY_STALE) + 1 - day.ago if day.ago in INVENTORY_STALE else 0
    counted_at = iso(day.scanned_at("inventory") - timedelta(days=days_stale, hours=3))
    return [
        {"sku": f"SKU-{sku:04}", "warehouse": warehouse, "on_hand": chance.randint(0, 400), "counted_at": counted_at}
        for sku in range(240 + (DAYS - day.ago) // 6 * 4)
        for warehouse in ("north", "south")
    ]


def write_data(folder: Path, day: Day) -> None:
    placed = orders(day)
    tables = {
        "customers": customers(day),
        "orders": placed,
        "payments": payments(day, placed),
        "events": events(day),
        "inventory": inventory(day),
    }
    for name, rows in tables.items():
        with open(folder / f"{name}.csv", "w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(rows[0])
            writer.writerows(row.values() for row in rows)
    if day.ago in INVENTORY_ABSENT:
        (folder / "inventory.csv").unlink()


@dataclass
class Shop:
    """Runs commands in the shop's folder, at the time on its own clock."""

    program: Path
    folder: Path
    clock: datetime

    def run(self, user: str, *arguments: str, statuses: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run(
            [self.program, *arguments, "--now", iso(self.clock)],
            cwd=self.folder,
            env={**os.environ, "SLUICE_USER": user},
            capture_output=True,
            text=True,
        )
        if done.returncode not in statuses:
            raise SystemExit(f"sluice {arguments[0]} exited with {done.returncode}: {done.stderr}")
        return done.stdout

    def scan(self, day: Day, table: str) -> None:
        self.clock = day.scanned_at(table)
        is_absent = table == "inventory" and day.ago in INVENTORY_ABSENT
        self.run("daily-load", "check", "--table", table, statuses=(2,) if is_absent else (0, 1))

    def act(self, user: str, *arguments: str) -> None:
        self.clock += timedelta(minutes=47)
        self.run(user, *arguments)

    def triage(self, user: str, table: str, comment: str, assignee: str = "") -> None:
        """Acknowledges a table's open anomalies, and comments on them."""
        listed = json.loads(self.run(user, "anomalies", "--table", table, "--status", "open", "--format", "json"))
        ids = [str(anomaly["id"]) for anomaly in listed["items"]]
        assigning = ["--assignee", assignee] if assignee else []
        self.act(user, "triage", *ids, "--status", "acknowledged", "--comment", comment, *assigning)


def respond(shop: Shop, ago: int) -> None:
    """What the teams did after that day's scans."""
    if ago == EVENTS_REPLAYED[0]:
        shop.triage("data-team", "events", "The collector retried after a timeout and sent a batch twice.", "platform")
    if ago == EVENTS_REPLAYED[1]:
        shop.triage("platform", "events", "The collector now drops a batch that it has sent before.")
    if ago == max(ORDERS_CUT_SHORT):
        shop.triage("data-team", "orders", "The export ran out of disk, and stopped partway.", "platform")
    if ago == max(INVENTORY_STALE):
        shop.triage("data-team", "inventory", "The stock count has not run since the upgrade.", "warehouse-ops")
    if ago == max(BAD_ADDRESSES) - 1:
        shop.triage("data-team", "customers", "These came from the import of the fair's sign-up sheet.", "crm-team")
    if ago == max(NEW_PAYMENT_METHOD):
        shop.triage("data-team", "payments", "Is gift_card a real method? The ledger has no account for it.", "finance")
        reason = "Gift cards are on trial. The method joins the list once it has a ledger account."
        shop.act("finance", "waive", "accepted_values(method)", "--until", "14d", "--up-to", "20", "--reason", reason)
    if ago == max(TOTALS_MISSING):
        shop.triage("data-team", "orders", "Every one is from the new marketplace feed.", "integrations")
        steps = "The feed leaves out the price of a bundle. Next:\n1. They fix it.\n2. We load these days again."
        shop.triage("integrations", "orders", steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sluice", type=Path, help="the command")
    parser.add_argument("folder", type=Path, help="the folder to make, which must not exist")
    given = parser.parse_args()
    if given.folder.exists():
        parser.error(f"{given.folder} exists already")

    (given.folder / "data").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("sluice.yaml"), given.folder)
    last_scan = datetime.now(UTC) - timedelta(minutes=12)
    shop = Shop(given.sluice.resolve(), given.folder, last_scan)
    for ago in reversed(range(DAYS)):
        day = Day(ago, last_scan - timedelta(days=ago))
        write_data(given.folder / "data", day)
        for table in TABLES:
            shop.scan(day, table)
        respond(shop, ago)


if __name__ == "__main__":
    main()
