// The layout, once every step of kMigrations has run. `application_id` marks the database as a history, and
// `user_version` counts the steps that it has had.
//
// scans: one run.
//   id              The scan's number.
//   started_at      ISO 8601, UTC.
//
// scanned_tables: one table in one scan. Its key is (suite, lineage, scan).
//   suite, lineage  Whose past this is: a Lineage's `suite` and `table`.
//   scan            A scans.id.
//   name            The table's name in that scan.
//   rows            NULL if it could not be read.
//   gate_open       Of the whole run.
//   accepted        Baselines start here, whether or not the gate was open.
//   from_version_1  `suite` is still only the file's name. History::adopt() clears it.
//
// checks: one check of one table in one scan. Its key is (suite, lineage, name, scan).
//   id              What follows the check from scan to scan.
//   name, rule      As that scan showed them.
//   position        Among the table's checks, from 0.
//   added           By Sluice, and not by the suite.
//   status          As to_string(Status) spells it.
//   success         Whether the assertion held, whatever `on_fail` says.
//   asserted_rows, failed_rows
//                   NULL unless the rule counts rows.
//   observed_count  The figure that its baseline is made of, or NULL.
#include "history/schema.h"

#include "base/fail.h"

namespace sluice {
namespace {

constexpr int64_t kApplicationId = 0x536C6365;  // "Slce"

/// Step i takes a database from version i to i + 1. A released step is never changed: add one.
constexpr const char* kMigrations[] = {
    R"(
  CREATE TABLE scans (
    id INTEGER PRIMARY KEY, started_at TEXT NOT NULL, accepted INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE scanned_tables (
    suite TEXT NOT NULL, lineage TEXT NOT NULL, scan INTEGER NOT NULL, name TEXT NOT NULL,
    rows INTEGER, gate_open INTEGER NOT NULL,
    PRIMARY KEY (suite, lineage, scan)) WITHOUT ROWID;
  CREATE TABLE checks (
    suite TEXT NOT NULL, lineage TEXT NOT NULL, name TEXT NOT NULL, scan INTEGER NOT NULL, position INTEGER NOT NULL,
    added INTEGER NOT NULL, rule TEXT NOT NULL, status TEXT NOT NULL, success INTEGER NOT NULL,
    asserted_rows INTEGER, failed_rows INTEGER, observed_count INTEGER,
    PRIMARY KEY (suite, lineage, name, scan)) WITHOUT ROWID;
  CREATE INDEX tables_by_scan ON scanned_tables (scan);
  CREATE INDEX checks_by_scan ON checks (scan);
)",
    // Checks have ids, suites are known by their paths, and a scan is accepted table by table. What version 1 stored is
    // marked until History::adopt() gives it to a table, and until then a check's id is its name.
    R"(
  ALTER TABLE checks ADD COLUMN id TEXT NOT NULL DEFAULT '';
  UPDATE checks SET id = name;
  CREATE INDEX checks_by_id ON checks (suite, lineage, id, scan);
  ALTER TABLE scanned_tables ADD COLUMN accepted INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE scanned_tables ADD COLUMN from_version_1 INTEGER NOT NULL DEFAULT 0;
  UPDATE scanned_tables SET from_version_1 = 1, accepted = scan IN (SELECT id FROM scans WHERE scans.accepted);
  CREATE INDEX tables_from_version_1 ON scanned_tables (suite, lineage) WHERE from_version_1;
  ALTER TABLE scans DROP COLUMN accepted;
)"};

}  // namespace

int64_t single_number(const Sqlite& database, std::string_view sql) {
  Statement statement = database.prepare(sql);
  return statement.next() ? statement.integer(0) : 0;
}

bool is_current(const Sqlite& database) {
  return single_number(database, "PRAGMA application_id") == kApplicationId &&
         single_number(database, "PRAGMA user_version") == std::ssize(kMigrations);
}

void migrate(const Sqlite& database, const std::string& name) {
  const int64_t version = single_number(database, "PRAGMA user_version");
  const bool is_ours = single_number(database, "PRAGMA application_id") == kApplicationId;
  if (!is_ours && single_number(database, "SELECT count(*) FROM sqlite_schema") > 0)
    fail("{} is some other program's database", name);
  if (version < 0 || version > std::ssize(kMigrations))
    fail("{} was written by a newer Sluice; upgrade to use it", name);
  for (int64_t step = version; step < std::ssize(kMigrations); ++step) {
    database.run(kMigrations[step]);
    database.run(format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, step + 1).c_str());
  }
}

}  // namespace sluice
