#include "connect/sqlite_query.h"

#include <re2/re2.h>
#include <sqlite3.h>

#include <climits>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "connect/driver_errors.h"

namespace sluice {
namespace {

constexpr int64_t kDefaultSecondsForLock = 60;
constexpr int kStepsBetweenLooks = 1000;

/// The same query with each "name" in backticks, which SQLite never takes for a string.
std::string with_strict_names(std::string_view sql) {
  static const RE2 token(R"re((?s)("(?:[^"]|"")*"|'[^']*'|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|.))re", RE2::Latin1);
  std::string out;
  for (std::string text; RE2::Consume(&sql, token, &text);) {
    if (text.size() > 1 && text[0] == '"') {
      std::string name = text.substr(1, text.size() - 2);
      RE2::GlobalReplace(&name, "\"\"", "\"");
      RE2::GlobalReplace(&name, "`", "``");
      text = format("`{}`", name);
    }
    out += text;
  }
  return out;
}

}  // namespace

SqliteQuery::SqliteQuery(const std::string& path, std::string sql, const OpenRequest& open_request)
    : database_(path, Sqlite::Mode::Read, path),
      path_(path),
      sql_(std::move(sql)),
      any_mask_(open_request.any_mask),
      timeout_seconds_(open_request.options.timeout_seconds.value_or(kDefaultSecondsForLock)) {
  limit_waits(open_request.options.timeout_seconds.has_value());
  database_.run("BEGIN");
  allow_quoted_strings_in_views();
}

Statement SqliteQuery::start() { return prepare(sql_); }

Statement SqliteQuery::start(std::string_view other_sql) {
  // It may read a view that writes a string as "text".
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
  return prepare(with_strict_names(other_sql));
}

void SqliteQuery::interrupt() { sqlite3_interrupt(database_.get()); }

Statement SqliteQuery::prepare(const std::string& sql) {
  waiting_since_.reset();
  try {
    return database_.prepare(sql);
  } catch (const Error&) {
    report_failure();
  }
}

bool SqliteQuery::step(Statement& rows) {
  waiting_since_.reset();
  try {
    return rows.next();
  } catch (const Error&) {
    report_failure();
  }
}

void SqliteQuery::limit_waits(bool for_rows_too) {
  const bool for_ever = timeout_seconds_ == 0 || timeout_seconds_ > INT_MAX / 1000;
  sqlite3_busy_timeout(database_.get(), for_ever ? INT_MAX : static_cast<int>(timeout_seconds_ * 1000));
  if (for_ever || !for_rows_too) return;
  const auto should_stop = [](void* self) { return static_cast<SqliteQuery*>(self)->has_waited_too_long() ? 1 : 0; };
  sqlite3_progress_handler(database_.get(), kStepsBetweenLooks, should_stop, this);
}

/// The clock starts at the first look, so that a quick row does not read it.
bool SqliteQuery::has_waited_too_long() {
  const Clock::time_point now = Clock::now();
  if (!waiting_since_) waiting_since_ = now;
  return now - *waiting_since_ >= std::chrono::seconds(timeout_seconds_);
}

/// A view may write a string as "text". In the user's own query that stays a name, or a mistyped one would be checked
/// as a constant.
void SqliteQuery::allow_quoted_strings_in_views() {
  try {
    (void)database_.prepare(sql_);
  } catch (const Error&) {
    if (sqlite3_errcode(database_.get()) != SQLITE_ERROR) report_failure();
    sql_ = with_strict_names(sql_);
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
  }
}

/// Throws the Error that is being handled, or one in our own words for a time-out or if there is a mask.
void SqliteQuery::report_failure() const {
  const int code = sqlite3_extended_errcode(database_.get());
  const int cause = sqlite3_errcode(database_.get());
  if (cause == SQLITE_BUSY || cause == SQLITE_INTERRUPT) {
    fail("{}: timed out after {} {}; `timeout` sets how long to wait, or `none`", path_,
         counted(timeout_seconds_, "second"), cause == SQLITE_BUSY ? "while the database is locked" : "with no answer");
  }
  if (!any_mask_ || code == SQLITE_OK) throw;
  fail("{}: the query failed (SQLite code {}); {}", path_, code, kWordsWithheld);
}

}  // namespace sluice
