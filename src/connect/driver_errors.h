// What may be said of a driver's failure.
#pragma once

#include <string>
#include <vector>

namespace sluice {

struct DriverFailure {
  /// The driver's own words, which may quote a value or a password.
  std::string reason;
  /// Five characters, or none.
  std::string sqlstate;
  /// ADBC's name for the kind of failure.
  std::string status;
};

class DriverErrors {
 public:
  /// `uri` is a URL or a connection string. With `any_mask`, none of the driver's words are shown.
  DriverErrors(const std::string& uri, bool any_mask);

  /// The database's name, without its passwords.
  [[nodiscard]] const std::string& shown() const { return shown_; }
  [[nodiscard]] std::string explain(const DriverFailure& failure) const;
  /// For a failure to connect, when the driver may have taken parts of a password for a host, a port or a key.
  [[nodiscard]] std::string explain_connecting(const DriverFailure& failure) const;

 private:
  std::vector<std::string> secrets_;
  std::string shown_;
  std::string advice_;
  bool any_mask_;
};

/// Ends an error that holds back a database's own words.
inline constexpr char kWordsWithheld[] = "the database's own message is not shown, since it may quote a masked value";

}  // namespace sluice
