#pragma once

#include <string>
#include <vector>

#include "connect/adbc.h"

namespace sluice {

/// One read-only snapshot of a PostgreSQL database, so that counts and examples agree. The session's settings, such as
/// its time zone, are left as they are, since a view may depend on them.
class PostgresSession : public AdbcSession {
 public:
  PostgresSession(const std::string& uri, const OpenRequest& open_request);

  ArrowStream query(const std::string& sql, const Resources& resources) override;
  /// The rows of a query that has `columns` columns. If it fails, the error is the server's.
  ArrowStream select(const std::string& sql, size_t columns, const Resources& resources);
  std::vector<Record> rows(const std::string& sql, size_t columns, const Resources& resources);

  /// Locks what `from` reads against TRUNCATE, ALTER and DROP until the session ends. It may take a new snapshot, so
  /// every table must be held before any is read.
  void hold(const std::string& from, const Resources& resources);
  /// Whether a policy may hide rows of something that is held.
  bool has_row_security(const std::string& from, const Resources& resources);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] bool is_utf8() const { return is_utf8_; }
  [[nodiscard]] int major_version() const { return major_version_; }

 private:
  void begin(const Resources& resources);
  void mark_savepoint(const Resources& resources);
  void touch(const std::string& from, const Resources& resources);
  /// Of the tables and views that this session has locked.
  bool any_locked(std::string_view condition, const Resources& resources);

  Dialect dialect_ = dialect_named("postgres");
  bool is_utf8_ = true;
  int major_version_ = 0;
  std::vector<std::string> held_;
};

}  // namespace sluice
