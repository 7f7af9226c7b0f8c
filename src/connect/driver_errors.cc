#include "connect/driver_errors.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "connect/passwords.h"

namespace sluice {
namespace {

/// A SQLSTATE, or the class that is its first two characters. The first that fits is used.
constexpr std::pair<std::string_view, std::string_view> kMeanings[] = {
    {"08", "the connection failed"},
    {"22003", "a number is out of range"},
    {"22012", "a number was divided by zero"},
    {"22", "a value could not be read or computed"},
    {"25006", "the query tried to write, and the transaction is read-only"},
    {"28", "the login was refused"},
    {"3D", "there is no such database"},
    {"3F", "there is no such schema"},
    {"40", "the transaction clashed with another"},
    {"42501", "permission was denied"},
    {"42601", "the query has a syntax error"},
    {"42703", "a column does not exist"},
    {"42P01", "a table does not exist"},
    {"42", "the query was refused"},
    {"53", "the server ran short of memory, disk or connections"},
    {"55P03", "a lock was not granted in time"},
    {"57014", "the query was cancelled"},
    {"57", "the server closed the connection"}};

std::string in_our_words(const DriverFailure& failure) {
  const auto* known =
      std::ranges::find_if(kMeanings, [&](const auto& entry) { return failure.sqlstate.starts_with(entry.first); });
  const std::string_view meaning = known != std::end(kMeanings) ? known->second : "the connection or a query failed";
  const std::string code = failure.sqlstate.empty() ? failure.status : "SQLSTATE " + failure.sqlstate;
  return format("{} ({}); {}", meaning, code, kWordsWithheld);
}

}  // namespace

DriverErrors::DriverErrors(const std::string& uri, bool any_mask)
    : secrets_(password_pieces(uri)),
      shown_(without_passwords(uri)),
      advice_(advice_on_passwords(uri)),
      any_mask_(any_mask) {}

std::string DriverErrors::explain_connecting(const DriverFailure& failure) const {
  if (advice_.empty()) return explain(failure);
  return format("{}: could not connect, and {}; the driver's own message is not shown, since it may quote the password",
                shown_, advice_);
}

std::string DriverErrors::explain(const DriverFailure& failure) const {
  if (any_mask_) return format("{}: {}", shown_, in_our_words(failure));
  // Drivers repeat parts of a URI that they cannot parse, and servers repeat values that they cannot.
  static const RE2 query_text(R"((?s)(Query was|LINE \d+):.*)");
  static const RE2 driver_talk(
      R"(\[[A-Za-z ]+\] |Failed to [^:]*: |(Execution error|Query failed) \[\w*\]: |ERROR:  |\n\t)");
  static const RE2 value(R"((invalid input[^:]*|out of range[^:]*): "[^\n]*)");
  std::string reason = escape_bad_bytes(failure.reason);
  for (const std::string& secret : secrets_)
    RE2::GlobalReplace(&reason, RE2::QuoteMeta(escape_bad_bytes(secret)), "***");
  RE2::Replace(&reason, query_text, "");
  RE2::GlobalReplace(&reason, driver_talk, " ");
  RE2::GlobalReplace(&reason, value, R"(\1)");
  reason = trim_unicode(reason);
  return format("{}: {}", shown_, hide_passwords(reason.substr(0, reason.find('\n'))));
}

}  // namespace sluice
