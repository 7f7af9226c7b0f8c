#include "connect/adbc.h"

#include <chrono>

#include "connect/adbc_cursor.h"
#include "connect/adbc_link.h"
#include "connect/background.h"
#include "connect/driver_library.h"

namespace sluice {

using std::chrono::seconds;

AdbcSession::AdbcSession(const std::string& driver, const std::string& uri, const OpenRequest& open_request)
    : link_(std::make_shared<AdbcLink>(load_driver(driver), uri, DriverErrors(uri, open_request.any_mask))) {
  set_timeout(open_request.options.timeout_seconds);
  const seconds limit = link_->timeout.value_or(kConnectTimeout);
  // A connection attempt cannot be cancelled, so one that is given up on is left to end by itself.
  const auto connected = in_background([link = link_] {
    link->connect();
    link->ask_driver_name();
  });
  const bool ended = await(connected, open_request.resources, [&](seconds waited) { return is_past(waited, limit); });
  if (!ended) throw Error(link_->no_answer(limit));
  connected.get();
}

AdbcSession::~AdbcSession() = default;

const std::string& AdbcSession::driver_name() const { return link_->driver_name; }

void AdbcSession::set_timeout(std::optional<int64_t> limit) {
  link_->timeout = limit ? std::optional(seconds(*limit)) : std::nullopt;
}

void AdbcSession::watch_for_freezing() { link_->watches_for_freezing = true; }

void AdbcSession::run(const std::string& sql, const Resources& resources) { run_statement(link_, sql, resources); }

bool AdbcSession::accepts(const std::string& sql, const Resources& resources) {
  try {
    all_rows(query(sql, resources), resources);
    return true;
  } catch (const TimedOut&) {
    throw;
  } catch (const Error&) {
    return false;
  }
}

ArrowStream AdbcSession::query(const std::string& sql, const Resources& resources) {
  return run_query(link_, sql, FirstRow::Data, resources);
}

ArrowStream AdbcSession::query_after_blank_row(const std::string& sql, const Resources& resources) {
  return run_query(link_, sql, FirstRow::Blank, resources);
}

}  // namespace sluice
