#include "connect/adbc_link.h"

#include <arrow-adbc/adbc_driver_manager.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/sql_source.h"

namespace sluice {

DriverFailure failure_of(AdbcStatusCode code, const AdbcError& error) {
  const std::string_view sqlstate(error.sqlstate, sizeof error.sqlstate);
  const bool has_sqlstate = std::ranges::all_of(sqlstate, [](unsigned char c) { return std::isalnum(c) != 0; });
  const std::string status = AdbcStatusCodeMessage(code);
  return {error.message != nullptr ? error.message : status, std::string(has_sqlstate ? sqlstate : ""), status};
}

AdbcLink::AdbcLink(std::string driver_library, std::string location, DriverErrors wording)
    : library(std::move(driver_library)), uri(std::move(location)), errors(std::move(wording)) {}

AdbcLink::~AdbcLink() {
  if (connection.private_data != nullptr) AdbcConnectionRelease(&connection, nullptr);
  if (database.private_data != nullptr) AdbcDatabaseRelease(&database, nullptr);
}

void AdbcLink::connect() {
  check([&](AdbcError* error) { return AdbcDatabaseNew(&database, error); });
  check([&](AdbcError* error) {
    return AdbcDriverManagerDatabaseSetLoadFlags(&database, ADBC_LOAD_FLAG_DEFAULT, error);
  });
  check([&](AdbcError* error) { return AdbcDatabaseSetOption(&database, "driver", library.c_str(), error); });
  check([&](AdbcError* error) { return AdbcDatabaseSetOption(&database, "uri", uri.c_str(), error); });
  check([&](AdbcError* error) { return AdbcDatabaseInit(&database, error); });
  check([&](AdbcError* error) { return AdbcConnectionNew(&connection, error); });
  check([&](AdbcError* error) { return AdbcConnectionInit(&connection, &database, error); });
  is_connected = true;
}

void AdbcLink::ask_driver_name() {
  const uint32_t code = ADBC_INFO_DRIVER_NAME;
  Owned<ArrowArrayStream> answer;
  AdbcError error{};
  const AdbcStatusCode status = AdbcConnectionGetInfo(&connection, &code, 1, answer.get(), &error);
  if (error.release != nullptr) error.release(&error);
  if (status != ADBC_STATUS_OK) return;
  for (const Record& fact : all_rows(ArrowStream(answer.get()), {})) {
    const Value& value = fact.fields.at(1).value;
    if (fact.fields[0].value.exact == code && value.kind == Kind::Text) driver_name = value.text();
  }
}

void AdbcLink::check(const std::function<AdbcStatusCode(AdbcError*)>& call) const {
  AdbcError error{};
  const AdbcStatusCode code = call(&error);
  const DriverFailure failure = failure_of(code, error);
  if (error.release != nullptr) error.release(&error);
  if (code != ADBC_STATUS_OK) raise(failure);
}

void AdbcLink::raise(const DriverFailure& failure) const {
  if (!is_connected) throw Error(errors.explain_connecting(failure));
  // The standard's class of data exceptions, and "not supported", which PostgreSQL says of casting an infinity.
  if (failure.sqlstate.starts_with("22") || failure.sqlstate == "0A000") throw ValueError(errors.explain(failure));
  throw Error(errors.explain(failure));
}

std::string AdbcLink::no_answer(std::chrono::seconds waited) const {
  return sluice::format("{}: timed out after {} with no answer; `timeout` sets how long to wait, or `none`",
                        errors.shown(), counted(waited.count(), "second"));
}

}  // namespace sluice
