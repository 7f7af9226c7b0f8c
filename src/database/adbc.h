#pragma once

#include <memory>
#include <string>

#include "sql/sql_source.h"

namespace sluice {

/// A connection through an ADBC driver. While it waits for the database it keeps the heartbeat going, and cancels the
/// query if that throws. Its errors never hold the password.
class AdbcSession : public Connection {
 public:
  /// Messages call it `shown`.
  AdbcSession(const std::string& driver, const std::string& uri, const std::string& shown, const Resources& resources);
  ~AdbcSession() override;

  ArrowStream query(const std::string& sql, const Resources& resources) override;
  /// A statement that returns no rows.
  void run(const std::string& sql, const Resources& resources);

 protected:
  /// Called when reading a query's rows fails, with the driver's reason. It may throw a better Error.
  virtual void look_into_failure(const std::string& /*sql*/, std::string_view /*reason*/,
                                 const Resources& /*resources*/) {}

 private:
  struct State;
  struct Cursor;
  std::shared_ptr<State> state_;
};

}  // namespace sluice
