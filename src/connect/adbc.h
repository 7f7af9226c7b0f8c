#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "exec/sql/sql_source.h"

namespace sluice {

struct AdbcLink;

/// A connection through an ADBC driver. While it waits for the database it keeps the heartbeat going, and cancels the
/// query if that throws or the time runs out. Its errors never hold the password.
class AdbcSession : public Connection {
 public:
  AdbcSession(const std::string& driver, const std::string& uri, const OpenRequest& open_request);
  ~AdbcSession() override;

  ArrowStream query(const std::string& sql, const Resources& resources) override;
  /// A statement that returns no rows.
  void run(const std::string& sql, const Resources& resources);
  /// False if the database refuses the query. Running out of time is still an error.
  bool accepts(const std::string& sql, const Resources& resources);
  /// What the driver calls itself, or nothing.
  [[nodiscard]] const std::string& driver_name() const;
  /// ReadOptions::timeout_seconds, for what follows. Tables that share a session may each have their own.
  void set_timeout(std::optional<int64_t> seconds);

 protected:
  /// Like query(), for one whose first row is all nulls and is to be left out.
  ArrowStream query_after_blank_row(const std::string& sql, const Resources& resources);
  /// Under the default time-out, a server that is silent is now and then asked for a second connection. It is frozen
  /// if it neither grants nor refuses that. Only for a driver whose connections have no other effect.
  void watch_for_freezing();

 private:
  std::shared_ptr<AdbcLink> link_;
};

}  // namespace sluice
