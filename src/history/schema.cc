// In SQLite, `application_id` marks a database as a history and `user_version` is its version. In PostgreSQL, the
// table `facts` does both. Times are ISO 8601 in UTC, or seconds since 1970 where they are compared. Enums are stored
// as the numbers that their headers give them, and JSON is in the whole form of result/json.h.
#include "history/schema.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice::history {
namespace {

constexpr int64_t kApplicationId = 0x536C6365;  // "Slce"

// `{id}` is a key of one number, and `{clustered}` stores a table in the order of its key where that can be asked for.
constexpr const char* kTables = R"(
  -- `row_key`, the secret in each Record Anomaly's identity, and in PostgreSQL `version`.
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) {clustered};

  -- Runs that are given one number share a row.
  CREATE TABLE scans (id {id}, started_at TEXT NOT NULL);

  -- The scans that a service was asked for. jobs.h says what each column means.
  CREATE TABLE jobs (
    id {id}, suite TEXT NOT NULL, env TEXT NOT NULL, table_name TEXT NOT NULL, asked_by TEXT NOT NULL,
    status TEXT NOT NULL,                     -- As to_string(JobStatus) spells it.
    queued_at TEXT NOT NULL, started_at TEXT NOT NULL DEFAULT '', ended_at TEXT NOT NULL DEFAULT '',
    error TEXT NOT NULL DEFAULT '', recorded_as BIGINT, is_scheduled BIGINT NOT NULL DEFAULT 0,
    batch TEXT NOT NULL DEFAULT '', all_batches BIGINT NOT NULL DEFAULT 0,  -- What was asked for.
    scans TEXT NOT NULL DEFAULT '');          -- Those of a run of batches, with spaces between.
  CREATE INDEX jobs_by_status ON jobs (suite, env, status, id);
  CREATE INDEX jobs_by_record ON jobs (recorded_as);
  CREATE INDEX unusual_jobs ON jobs (status, suite, env, table_name, recorded_as, id) WHERE status <> 'done';
  CREATE INDEX renumbered_jobs ON jobs (id, recorded_as) WHERE recorded_as <> id;
  CREATE INDEX scheduled_jobs ON jobs (suite, env, id) WHERE is_scheduled = 1;

  -- Whose past it is: one table of one suite, in one env.
  CREATE TABLE lineages (
    id {id}, env TEXT NOT NULL, suite TEXT NOT NULL,
    kind BIGINT NOT NULL,                     -- A LineageKey::Kind.
    table_key TEXT NOT NULL,
    name TEXT NOT NULL,                       -- The table's latest.
    masks TEXT NOT NULL DEFAULT '[]',         -- All that is stored of it is hidden by these,
    other_masks TEXT NOT NULL DEFAULT '[]',   -- and by these of the suite's other tables.
    row_masks TEXT NOT NULL DEFAULT '[]',     -- Those under which its rows' identities were made.
    keep_seconds BIGINT NOT NULL DEFAULT 0,   -- None of its rows is kept for longer.
    last_recorded BIGINT NOT NULL DEFAULT 0,  -- The scan of its source that was run last, whatever its number.
    UNIQUE (env, suite, kind, table_key));

  CREATE TABLE scanned_tables (
    lineage BIGINT NOT NULL, scan BIGINT NOT NULL,
    position BIGINT NOT NULL,                 -- Among the run's tables.
    role BIGINT NOT NULL,                     -- A Role.
    name TEXT NOT NULL,
    row_count BIGINT,                         -- NULL if it could not be read.
    failed_checks BIGINT NOT NULL,
    gate_open BIGINT NOT NULL,                -- Of the whole run, unless the table has its own.
    standing BIGINT NOT NULL,                 -- A Standing, of `row_count`.
    outcome BIGINT NOT NULL,                  -- An Outcome.
    run_failed BIGINT NOT NULL,               -- Whether the run failed as a whole.
    bytes BIGINT,                             -- Of its files. NULL if it has none.
    by_service BIGINT NOT NULL,
    batch TEXT NOT NULL DEFAULT '',           -- Here and below, it is empty for a full scan.
    PRIMARY KEY (lineage, scan)) {clustered};
  CREATE INDEX tables_of_scan ON scanned_tables (scan);
  CREATE INDEX tables_in_baselines ON scanned_tables (lineage, scan, standing, row_count) WHERE standing > 0;

  -- How each batch of a table's own source stands. batches.h says what each column means.
  CREATE TABLE batches (
    lineage BIGINT NOT NULL,
    place TEXT NOT NULL,                      -- From place_of_batch().
    name TEXT NOT NULL, scan BIGINT,
    fingerprint TEXT NOT NULL DEFAULT '', is_absent BIGINT NOT NULL DEFAULT 0,
    publication BIGINT NOT NULL DEFAULT 0,    -- A Publication::Stage.
    published_fingerprint TEXT NOT NULL DEFAULT '', published_files TEXT NOT NULL DEFAULT '',
    published_rows BIGINT NOT NULL DEFAULT 0, output TEXT NOT NULL DEFAULT '',
    skipped_by TEXT, reason TEXT,
    PRIMARY KEY (lineage, place)) {clustered};

  -- What monitors learn from: a Snapshot of one figure in one batch, or in one full scan.
  CREATE TABLE snapshots (
    lineage BIGINT NOT NULL, subject TEXT NOT NULL,
    place TEXT NOT NULL,                      -- In order: a letter for the kind of series, and then only digits.
    check_id TEXT NOT NULL, batch TEXT NOT NULL, scan BIGINT NOT NULL,
    wall_time BIGINT,                         -- NULL for a batch with no date.
    anomaly BIGINT,                           -- The one that its check raised.
    is_accepted BIGINT NOT NULL, digest TEXT NOT NULL, json TEXT NOT NULL,
    PRIMARY KEY (lineage, subject, place, check_id));
  CREATE INDEX snapshots_of_scan ON snapshots (lineage, scan);
  CREATE INDEX snapshots_at_place ON snapshots (lineage, place);

  -- What trends and baselines are made of. A table that was only looked in has none.
  CREATE TABLE checks (
    lineage BIGINT NOT NULL, scan BIGINT NOT NULL, position BIGINT NOT NULL,
    id TEXT NOT NULL,                         -- What follows the check from scan to scan.
    name TEXT NOT NULL, rule TEXT NOT NULL,
    is_listed BIGINT NOT NULL,                -- One that Sluice adds is not, unless it fails.
    status TEXT NOT NULL,                     -- As to_string(Status) spells it.
    success BIGINT NOT NULL, asserted_rows BIGINT, failed_rows BIGINT, failing_since BIGINT,
    baseline_key TEXT,                        -- Its id, less what tells twins apart. Set with `observed_count`.
    observed_count BIGINT,
    standing BIGINT NOT NULL,                 -- A Standing, of `observed_count`.
    in_source BIGINT NOT NULL,                -- Whether no data was given in place of a `source`.
    observed_kind BIGINT, observed TEXT,      -- A Cell. It and the Limits are hidden whenever those in `results` are.
    lowest TEXT, highest TEXT,
    PRIMARY KEY (lineage, scan, position)) {clustered};
  CREATE INDEX checks_with_verdicts ON checks (lineage, id, in_source, scan, failing_since)
    WHERE status NOT IN ('error', 'no_rows');
  CREATE INDEX checks_in_baselines ON checks (lineage, baseline_key, scan, standing, observed_count) WHERE standing > 0;

  -- A Result of that one table, which quotes no cell. Scans from version 1 have none.
  CREATE TABLE results (
    lineage BIGINT NOT NULL, scan BIGINT NOT NULL,
    digest TEXT NOT NULL,                     -- Of `json`, which a reader that has parsed it then need not fetch.
    json TEXT NOT NULL,
    PRIMARY KEY (lineage, scan));

  -- The same with its cells, under `keep_records` or of a service's scan. The two ends are those of a Deadline.
  CREATE TABLE kept_rows (
    lineage BIGINT NOT NULL, scan BIGINT NOT NULL, seconds BIGINT NOT NULL, by_service BIGINT NOT NULL,
    ends_at BIGINT NOT NULL, ends_by_clock BIGINT NOT NULL, digest TEXT NOT NULL, json TEXT NOT NULL,
    PRIMARY KEY (lineage, scan));
  CREATE INDEX kept_rows_by_length ON kept_rows (lineage, by_service, seconds);
  CREATE INDEX kept_rows_by_end ON kept_rows (lineage, ends_at);
  CREATE INDEX kept_rows_by_clock ON kept_rows (ends_by_clock);

  CREATE TABLE anomalies (
    id {id}, lineage BIGINT NOT NULL,
    identity TEXT NOT NULL,                   -- Its check's id, or from RowIdentities, and then its batch.
    is_record BIGINT NOT NULL,
    check_ids TEXT NOT NULL,                  -- Sorted, with commas between.
    check_set TEXT NOT NULL,                  -- Their digest, since an index takes no long text.
    check_names TEXT NOT NULL,                -- JSON. Its messages are in the result of its last scan.
    description TEXT NOT NULL,
    status TEXT NOT NULL, assignee TEXT NOT NULL,
    first_scan BIGINT NOT NULL, last_scan BIGINT NOT NULL, occurrences BIGINT NOT NULL,
    is_live BIGINT NOT NULL,                  -- Whether its checks have yet to pass.
    in_source BIGINT NOT NULL,                -- Whether it was found in the table's own data since they last did.
    events BIGINT NOT NULL,                   -- The length of its timeline.
    batch TEXT NOT NULL DEFAULT '',
    UNIQUE (lineage, identity));
  CREATE INDEX anomalies_by_status ON anomalies (lineage, status, last_scan DESC, id);
  CREATE INDEX anomalies_by_group ON anomalies (lineage, check_set, status, is_record, assignee, last_scan DESC, id);
  CREATE INDEX live_anomalies ON anomalies (lineage, batch, check_set, in_source) WHERE is_live = 1;

  -- How many anomalies are alike in all that a list can be narrowed by. A group that has none is deleted.
  CREATE TABLE anomaly_groups (
    lineage BIGINT NOT NULL, status TEXT NOT NULL, check_set TEXT NOT NULL, is_record BIGINT NOT NULL,
    assignee TEXT NOT NULL, check_ids TEXT NOT NULL, anomalies BIGINT NOT NULL,
    PRIMARY KEY (lineage, status, check_set, is_record, assignee)) {clustered};

  -- What a search finds a check by that has ever failed: its name and its last message, folded, with no value in it.
  CREATE TABLE check_words (
    lineage BIGINT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, words TEXT NOT NULL,
    PRIMARY KEY (lineage, id)) {clustered};

  -- A status or an assignee is NULL unless the event changed it.
  CREATE TABLE anomaly_events (
    anomaly BIGINT NOT NULL, number BIGINT NOT NULL, kind TEXT NOT NULL,
    happened_at TEXT NOT NULL, who TEXT NOT NULL, scan BIGINT,
    old_status TEXT, status TEXT, old_assignee TEXT, assignee TEXT,
    comment TEXT NOT NULL DEFAULT '', is_undone BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (anomaly, number)) {clustered};

  CREATE TABLE waivers (
    id {id}, lineage BIGINT NOT NULL, check_id TEXT NOT NULL, check_name TEXT NOT NULL,
    extent TEXT NOT NULL,                     -- JSON: the worst failure that it covers.
    is_typed BIGINT NOT NULL,                 -- Whether that is the user's figure, and not the data's.
    scan BIGINT NOT NULL,                     -- The one that it was granted on.
    covers_source BIGINT NOT NULL,            -- 0 if its limit was taken from data given in place of a `source`.
    columns TEXT NOT NULL,                    -- JSON: those whose masks would hide it.
    reason TEXT NOT NULL, granted_by TEXT NOT NULL, granted_at TEXT NOT NULL,
    ends_at BIGINT NOT NULL, ends_by_clock BIGINT NOT NULL, revoked_by TEXT, revoked_at TEXT,
    batch TEXT NOT NULL DEFAULT '');
  CREATE INDEX waivers_of_lineage ON waivers (lineage, ends_by_clock);

  -- Who may use a suite's service. tokens.h and sessions.h say more.
  CREATE TABLE tokens (
    suite TEXT NOT NULL, name TEXT NOT NULL, hash TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
    added_by TEXT NOT NULL, added_at TEXT NOT NULL,
    PRIMARY KEY (suite, name)) {clustered};
  CREATE TABLE sessions (
    id {id}, hash TEXT NOT NULL UNIQUE, suite TEXT NOT NULL, token TEXT NOT NULL, proof TEXT NOT NULL,
    ends_at BIGINT NOT NULL);

  -- How each check stands that has not passed since it last failed. troubles.h has its key.
  CREATE TABLE troubles (
    lineage BIGINT NOT NULL, check_id TEXT NOT NULL, in_source BIGINT NOT NULL,
    phase BIGINT NOT NULL,                    -- A Trouble::Phase.
    events TEXT NOT NULL,                     -- JSON: those that were told of it, the latest last, and to whom.
    extent TEXT,                              -- JSON: how far it failed then.
    check_name TEXT NOT NULL, batch TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (lineage, batch, check_id, in_source)) {clustered};

  -- What the editor did to a suite's file. A check that was added has no old side, and one that was removed no new.
  CREATE TABLE check_changes (
    id {id}, suite TEXT NOT NULL, table_key TEXT NOT NULL, who TEXT NOT NULL, happened_at TEXT NOT NULL,
    old_id TEXT, old_name TEXT, old_entry TEXT, new_id TEXT, new_name TEXT, new_entry TEXT);
  CREATE INDEX check_changes_of_table ON check_changes (suite, table_key, id);

  -- Alerts that have not been delivered. A run that is sending one has claimed it.
  CREATE TABLE outbox (
    id {id}, env TEXT NOT NULL, suite TEXT NOT NULL, channel TEXT NOT NULL,
    destination TEXT NOT NULL,                -- A few digits of a keyed digest of where the channel led.
    scan BIGINT NOT NULL, changes TEXT NOT NULL, made_at BIGINT NOT NULL,
    claimed_until BIGINT NOT NULL, claiming_host TEXT NOT NULL, claiming_process BIGINT NOT NULL);
)";

// A role that may only read the history, or every table of the database, sees no kept row.
constexpr const char* kOnlyInPostgres = R"(
  ALTER TABLE kept_rows ENABLE ROW LEVEL SECURITY;
  CREATE POLICY for_its_keepers ON kept_rows USING (has_table_privilege('kept_rows'::regclass, 'DELETE'));
)";

// Version 1 had these tables, and was only ever in SQLite:
//   scans (id, started_at, accepted)
//   scanned_tables (suite, lineage, scan, name, rows, gate_open)
//   checks (suite, lineage, name, scan, position, added, rule, status, success, asserted_rows, failed_rows,
//           observed_count)
constexpr const char* kSetVersion1Aside = R"(
  ALTER TABLE scans RENAME TO old_scans;
  ALTER TABLE scanned_tables RENAME TO old_tables;
  ALTER TABLE checks RENAME TO old_checks;
)";

// It knew a suite by its file's name and a check by its own, which stand in until adopt() learns better.
constexpr const char* kCopyVersion1 = R"(
  INSERT INTO scans SELECT id, started_at FROM old_scans;
  INSERT INTO lineages (env, suite, kind, table_key, name)
    SELECT '', suite, 1, lineage, name FROM (SELECT suite, lineage, name, max(scan) FROM old_tables GROUP BY 1, 2);
  INSERT INTO scanned_tables
    SELECT l.id, t.scan, row_number() OVER (PARTITION BY t.scan ORDER BY t.name) - 1, 0, t.name, t.rows,
      (SELECT count(*) FROM old_checks c INDEXED BY checks_by_scan
       WHERE (c.scan, c.suite, c.lineage) = (t.scan, t.suite, t.lineage) AND NOT success AND (NOT added OR status = 'failed')),
      t.gate_open, CASE WHEN coalesce(t.rows, 0) = 0 THEN 0 WHEN s.accepted THEN 2 ELSE t.gate_open END,
      (SELECT coalesce(max(CASE status WHEN 'error' THEN 2 WHEN 'failed' THEN 1 END), 0) FROM old_checks c INDEXED BY checks_by_scan
       WHERE (c.scan, c.suite, c.lineage) = (t.scan, t.suite, t.lineage)), 0, NULL, 0, ''
    FROM old_tables t JOIN old_scans s ON s.id = t.scan JOIN lineages l ON (l.suite, l.table_key) = (t.suite, t.lineage);
  INSERT INTO checks
    SELECT l.id, c.scan, c.position, c.name, c.name, c.rule, NOT c.added OR c.status = 'failed', c.status, c.success,
      c.asserted_rows, c.failed_rows,
      iif(c.is_failing, min(iif(c.is_failing, c.scan, NULL)) OVER (PARTITION BY l.id, c.name, c.passes), NULL),
      iif(c.observed_count IS NULL, NULL, c.name), c.observed_count, iif(c.observed_count IS NULL, 0, t.standing), 1,
      iif(c.observed_count IS NULL, NULL, 3), c.observed_count, NULL, NULL
    FROM (SELECT *, NOT success AND status != 'error' AS is_failing,
            sum(success AND status != 'no_rows') OVER (PARTITION BY suite, lineage, name ORDER BY scan) AS passes
          FROM old_checks) c
      JOIN lineages l ON (l.suite, l.table_key) = (c.suite, c.lineage)
      JOIN scanned_tables t ON (t.lineage, t.scan) = (l.id, c.scan);
  DROP TABLE old_checks;
  DROP TABLE old_tables;
  DROP TABLE old_scans;
)";

int64_t version_in_sqlite(const Database& database) {
  const bool is_ours = database.number("PRAGMA application_id") == kApplicationId;
  if (!is_ours && database.number("SELECT count(*) FROM sqlite_schema") > 0)
    fail("{} is some other program's database", database.name());
  return database.number("PRAGMA user_version");
}

int64_t version_in_postgres(const Database& database) {
  const int64_t own_tables = database.number(
      "SELECT count(*) FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relname "
      "IN "
      "('facts', 'lineages')");
  if (own_tables < 2) return 0;
  return database.number("SELECT CAST(value AS BIGINT) FROM facts WHERE name = 'version'");
}

void create_tables(const Database& database, std::string_view id, std::string_view clustered) {
  std::string sql = kTables;
  replace_all(sql, "{id}", id);
  replace_all(sql, "{clustered}", clustered);
  database.connection().run_script(sql);
  database("INSERT INTO facts VALUES ('row_key', ?1)", random_key());
}

void migrate_sqlite(const Database& database, int64_t version) {
  if (version == 1) database.connection().run_script(kSetVersion1Aside);
  create_tables(database, "INTEGER PRIMARY KEY", "WITHOUT ROWID");
  if (version == 1) database.connection().run_script(kCopyVersion1);
  database.connection().run_script(
      format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kVersion));
}

void create_in_postgres(const Database& database) {
  // Only a schema that is not there takes the right to create one.
  const std::vector<Row> absent = database(R"(
    SELECT quote_ident(name) FROM (SELECT (parse_ident(split_part(current_setting('search_path'), ',', 1)))[1] AS name) first
    WHERE to_regnamespace(quote_ident(name)) IS NULL AND name <> '$user')");
  for (const Row& schema : absent) database.connection().run_script("CREATE SCHEMA " + schema.text(0));
  create_tables(database, "BIGINT PRIMARY KEY", "");
  database.connection().run_script(kOnlyInPostgres);
  database("INSERT INTO facts VALUES ('version', ?1)", std::to_string(kVersion));
}

bool is_sqlite(const Database& database) { return database.connection().dialect() == Dialect::Sqlite; }

}  // namespace

int64_t stored_version(const Database& database) {
  const int64_t version = is_sqlite(database) ? version_in_sqlite(database) : version_in_postgres(database);
  if (version < 0 || version > kVersion) fail("{} was written by a newer Sluice; upgrade to use it", database.name());
  return version;
}

void migrate(const Database& database) {
  // Another process may have done it while this one waited its turn.
  const int64_t version = stored_version(database);
  if (version == kVersion) return;
  if (is_sqlite(database)) {
    migrate_sqlite(database, version);
  } else {
    create_in_postgres(database);
  }
}

}  // namespace sluice::history
