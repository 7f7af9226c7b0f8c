#include "connect/postgres_session.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// A table that was truncated, rewritten or swapped in after the snapshot was taken looks empty to it. `c` is the
/// table's entry as the snapshot has it, and the functions see it as it is now.
constexpr std::string_view kReplaced = R"(
  c.oid IS NULL OR (c.relfilenode <> 0 AND c.relfilenode <> pg_relation_filenode(c.oid))
  OR (pg_identify_object_as_address('pg_class'::regclass, c.oid, 0)).object_names[2] <> c.relname::text)";

constexpr int kMostSnapshots = 5;

}  // namespace

PostgresSession::PostgresSession(const std::string& uri, const OpenRequest& open_request)
    : AdbcSession(open_request.options.driver.empty() ? "postgresql" : open_request.options.driver, uri, open_request) {
  watch_for_freezing();
  begin(open_request.resources);
  const Record facts = rows("SELECT current_setting('server_encoding'), current_setting('server_version_num')::int", 2,
                            open_request.resources)
                           .at(0);
  is_utf8_ = facts.fields[0].value.text() == "UTF8";
  major_version_ = static_cast<int>(facts.fields[1].value.exact / 10'000);
  // Before 17 there is no case mapping that is the same on every server.
  if (major_version_ < 17) {
    dialect_.lower = "";
    dialect_.upper = "";
  }
}

void PostgresSession::begin(const Resources& resources) {
  run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", resources);
  run("SELECT set_config('client_encoding', 'UTF8', true), set_config('extra_float_digits', '3', true)", resources);
  run("SAVEPOINT sluice", resources);
}

/// One table's failed query must not take the transaction, and so the other tables, with it. Going back to a savepoint
/// drops the locks taken since, so it is moved up past every query that worked.
void PostgresSession::mark_savepoint(const Resources& resources) {
  try {
    run("RELEASE sluice", resources);
  } catch (const Error&) {
    run("ROLLBACK TO sluice", resources);
    return;
  }
  run("SAVEPOINT sluice", resources);
}

ArrowStream PostgresSession::query(const std::string& sql, const Resources& resources) {
  mark_savepoint(resources);
  return AdbcSession::query(sql, resources);
}

ArrowStream PostgresSession::select(const std::string& sql, size_t columns, const Resources& resources) {
  mark_savepoint(resources);
  // The driver loses the reason why a query failed before its first row, so one is put in front. The LIMIT keeps it
  // out of a parallel plan, and so in its place.
  std::vector<std::string> blank;
  for (size_t i = 0; i < columns; ++i) blank.push_back(format("NULL AS c{}", i));
  return query_after_blank_row(format("(SELECT {} LIMIT 1) UNION ALL ({})", join(blank, ", "), sql), resources);
}

std::vector<Record> PostgresSession::rows(const std::string& sql, size_t columns, const Resources& resources) {
  return all_rows(select(sql, columns, resources), resources);
}

void PostgresSession::touch(const std::string& from, const Resources& resources) {
  run(format("SELECT FROM {} AS {} LIMIT 0", from, kAlias), resources);
}

bool PostgresSession::any_locked(std::string_view condition, const Resources& resources) {
  const std::string sql = format(R"(
    SELECT 1 FROM pg_catalog.pg_locks AS l LEFT JOIN pg_catalog.pg_class AS c ON c.oid = l.relation
    WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND ({}) LIMIT 1)",
                                 condition);
  return !rows(sql, 1, resources).empty();
}

void PostgresSession::hold(const std::string& from, const Resources& resources) {
  mark_savepoint(resources);
  touch(from, resources);
  held_.push_back(from);
  for (int snapshots = 1; any_locked(kReplaced, resources); ++snapshots) {
    if (snapshots == kMostSnapshots) fail("a table kept being replaced while it was opened");
    run("ROLLBACK", resources);
    begin(resources);
    for (const std::string& each : held_) {
      mark_savepoint(resources);
      touch(each, resources);
    }
  }
}

bool PostgresSession::has_row_security(const std::string& from, const Resources& resources) {
  if (!any_locked("c.relrowsecurity", resources)) return false;
  // With this setting, a query that a policy would apply to is refused, through any depth of views.
  mark_savepoint(resources);
  run("SET LOCAL row_security = off", resources);
  bool refused = false;
  try {
    touch(from, resources);
  } catch (const Error&) {
    refused = true;
  }
  run("ROLLBACK TO sluice", resources);
  return refused;
}

}  // namespace sluice
