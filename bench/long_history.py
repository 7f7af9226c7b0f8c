"""Builds a history of 100,000 scans and a million anomalies. Most are copies, made in SQL, of two real scans."""

from collections.abc import Callable
from pathlib import Path

import sluice

SCANS = 100_000
TABLES = ["orders", "refunds"]
# Each scan is of one table, and finds this many rows that no scan has found before.
NEW_ANOMALIES = 10
# The last scans are real, so that the first pages of a list lead to results that were written for them.
REAL_ROUNDS = 20
COPIES = SCANS // len(TABLES) - REAL_ROUNDS - 1

SCAN_SHIFT = f"{len(TABLES)} * n"
ID_SHIFT = f"{len(TABLES) * NEW_ANOMALIES} * n"
STATUS = """CASE WHEN n % 10 = 0 THEN 'active' WHEN n % 100 = 1 THEN 'acknowledged' WHEN n % 100 = 2 THEN 'invalid'
    WHEN n % 100 = 3 THEN 'discarded' ELSE 'resolved' END"""
# src/history/schema.cc has the layout. Nine scans in ten count towards the baselines.
COPY = f"""
BEGIN;
CREATE TEMPORARY TABLE copies AS
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {COPIES})
  SELECT n, {STATUS} AS new_status, CASE WHEN n % 10 = 0 THEN 0 ELSE 1 END AS new_standing FROM numbers;
INSERT INTO scans SELECT id + {SCAN_SHIFT}, started_at FROM copies CROSS JOIN scans;
INSERT INTO scanned_tables
  SELECT lineage, scan + {SCAN_SHIFT}, position, role, name, row_count, failed_checks, new_standing, new_standing,
    outcome, run_failed, bytes, by_service, batch
  FROM copies CROSS JOIN scanned_tables;
INSERT INTO checks
  SELECT lineage, scan + {SCAN_SHIFT}, position, id, name, rule, is_listed, status, success, asserted_rows, failed_rows,
    failing_since, baseline_key, observed_count, CASE WHEN observed_count IS NULL THEN 0 ELSE new_standing END, in_source,
    observed_kind, observed, lowest, highest
  FROM copies CROSS JOIN checks;
INSERT INTO results SELECT lineage, scan + {SCAN_SHIFT}, digest, json FROM copies CROSS JOIN results;
INSERT INTO anomalies
  SELECT id + {ID_SHIFT}, lineage, identity || n, is_record, check_ids, check_set, check_names, description, new_status, assignee,
    first_scan + {SCAN_SHIFT}, last_scan + {SCAN_SHIFT}, occurrences, CASE WHEN new_status = 'resolved' THEN 0 ELSE 1 END,
    in_source, events, batch
  FROM copies CROSS JOIN anomalies;
INSERT INTO anomaly_events (anomaly, number, kind, happened_at, who, scan, status)
  SELECT anomaly + {ID_SHIFT}, number, kind, happened_at, who, scan + {SCAN_SHIFT}, status
  FROM copies CROSS JOIN anomaly_events;
DELETE FROM anomaly_groups;
INSERT INTO anomaly_groups
  SELECT lineage, status, check_set, is_record, assignee, check_ids, count(*) FROM anomalies GROUP BY 1, 2, 3, 4, 5, 6;
COMMIT;
"""


def write_suite(suite: Path, row_count: str) -> Path:
    checks = f"[not_null: id, not_null: total, unique: id, row_count: {{{row_count}}}]"
    tables = "".join(f"  {table}: {{source: {table}.csv, checks: {checks}}}\n" for table in TABLES)
    suite.write_text(f"keep_records: 30d\ntables:\n{tables}")
    return suite


def scan_new_rows(suite: Path, history: str, batch: int) -> None:
    rows = "".join(f"{batch}-{row},{'' if row < NEW_ANOMALIES else row}\n" for row in range(1000))
    for table in TABLES:
        suite.with_name(f"{table}.csv").write_text(f"id,total\n{rows}")
        sluice.check(suite=suite, table=table, history=history)


def build(suite: Path, history: str, run_sql: Callable[[str], object]) -> None:
    scan_new_rows(suite, history, 0)
    run_sql(COPY)
    for batch in range(1, REAL_ROUNDS + 1):
        scan_new_rows(suite, history, batch)
    found = sluice.show(suite=suite, history=history).scan.id, sluice.anomalies(suite=suite, history=history).total
    if found != (SCANS, SCANS * NEW_ANOMALIES):
        raise SystemExit(f"the history has {found[0]} scans and {found[1]} anomalies")
