#include "connect/adbc.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <functional>
#include <future>
#include <thread>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "connect/driver_errors.h"
#include "connect/driver_library.h"

namespace sluice {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;
using std::chrono::seconds;

class TimedOut : public Error {
 public:
  using Error::Error;
};

/// The defaults: how long a new connection may take, and how long a query may go without an answer.
constexpr seconds kConnectTimeout{30};
constexpr seconds kQueryTimeout{3600};
/// How long a cancelled query may take to stop before its connection is given up.
constexpr seconds kTimeToStop{3};

/// A call into a driver may never return, so each has a thread that can be left behind, and owns all that it uses.
std::shared_future<void> in_background(std::function<void()> work) {
  std::promise<void> promise;
  const std::shared_future<void> future = promise.get_future();
  std::thread([work = std::move(work), promise = std::move(promise)]() mutable {
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    // What the work holds must be let go before the caller goes on to use the connection.
    work = nullptr;
    if (failure) return promise.set_exception(std::move(failure));
    promise.set_value();
  }).detach();
  return future;
}

bool ends_within(const std::shared_future<void>& work, milliseconds time) {
  return work.wait_for(time) == std::future_status::ready;
}

/// Waits with the heartbeat going. False if it stopped because `is_too_long` said so of the time gone by.
bool await(const std::shared_future<void>& work, const Resources& resources,
           const std::function<bool(seconds)>& is_too_long) {
  const Clock::time_point start = Clock::now();
  Heartbeat heartbeat(resources, "");
  while (!ends_within(work, milliseconds(20))) {
    heartbeat.beat(0);
    if (is_too_long(std::chrono::floor<seconds>(Clock::now() - start))) return ends_within(work, {});
  }
  return true;
}

bool is_past(seconds waited, seconds limit) { return limit != seconds::zero() && waited >= limit; }

DriverFailure failure_of(AdbcStatusCode code, const AdbcError& error) {
  const std::string_view sqlstate(error.sqlstate, sizeof error.sqlstate);
  const bool has_sqlstate = std::ranges::all_of(sqlstate, [](unsigned char c) { return std::isalnum(c) != 0; });
  const std::string status = AdbcStatusCodeMessage(code);
  return {error.message != nullptr ? error.message : status, std::string(has_sqlstate ? sqlstate : ""), status};
}

void drop_blank_row(ArrowArray& batch) {
  for (ArrowArray* column : std::span(batch.children, batch.n_children)) {
    if (!arrow_is_null(*column, column->offset)) fail("the database sent its rows in an unexpected order");
    ++column->offset;
    --column->length;
    column->null_count = -1;
  }
  --batch.length;
}

}  // namespace

struct AdbcSession::Link {
  Link(std::string driver_library, std::string location, DriverErrors wording)
      : library(std::move(driver_library)), uri(std::move(location)), errors(std::move(wording)) {}
  ~Link() {
    if (connection.private_data != nullptr) AdbcConnectionRelease(&connection, nullptr);
    if (database.private_data != nullptr) AdbcDatabaseRelease(&database, nullptr);
  }

  [[noreturn]] void raise(const DriverFailure& failure) const {
    if (!is_connected) throw Error(errors.explain_connecting(failure));
    // The standard's class of data exceptions, and "not supported", which PostgreSQL says of casting an infinity.
    if (failure.sqlstate.starts_with("22") || failure.sqlstate == "0A000") throw ValueError(errors.explain(failure));
    throw Error(errors.explain(failure));
  }

  template <typename Call>
  void check(Call call) const {
    AdbcError error{};
    const AdbcStatusCode code = call(&error);
    const DriverFailure failure = failure_of(code, error);
    if (error.release != nullptr) error.release(&error);
    if (code != ADBC_STATUS_OK) raise(failure);
  }

  void connect() {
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

  /// A driver need not tell.
  void ask_driver_name() {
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

  [[nodiscard]] std::string no_answer(seconds waited) const {
    return sluice::format("{}: timed out after {} with no answer; `timeout` sets how long to wait, or `none`",
                          errors.shown(), counted(waited.count(), "second"));
  }

  std::string library;
  std::string uri;
  DriverErrors errors;
  AdbcDatabase database{};
  AdbcConnection connection{};
  bool is_connected = false;
  std::string driver_name;

  // Only the thread that waits uses these.
  std::optional<seconds> timeout;
  bool watches_for_freezing = false;
  /// Why nothing more can be asked, once a call has been left behind.
  std::string lost;
};

/// A statement and its rows, which must not outlive it.
class AdbcSession::Cursor : public std::enable_shared_from_this<Cursor> {
 public:
  Cursor(std::shared_ptr<Link> link, const Resources& resources) : link_(std::move(link)), resources_(resources) {}
  ~Cursor() {
    schema_ = {};
    batch_ = {};
    rows_ = {};
    if (statement_.private_data != nullptr) AdbcStatementRelease(&statement_, nullptr);
  }

  static std::shared_ptr<Cursor> start(const std::shared_ptr<Link>& link, const std::string& sql, bool returns_rows,
                                       const Resources& resources) {
    if (!link->lost.empty()) throw Error(link->lost);
    auto cursor = std::make_shared<Cursor>(link, resources);
    AdbcStatement* statement = &cursor->statement_;
    link->check([&](AdbcError* error) { return AdbcStatementNew(&link->connection, statement, error); });
    link->check([&](AdbcError* error) { return AdbcStatementSetSqlQuery(statement, sql.c_str(), error); });
    ArrowArrayStream* rows = returns_rows ? cursor->rows_.get() : nullptr;
    cursor->call([link, statement, rows] {
      link->check([&](AdbcError* error) { return AdbcStatementExecuteQuery(statement, rows, nullptr, error); });
    });
    return cursor;
  }

  /// The stream is read only by Sluice's own code, which its functions may therefore throw through.
  ArrowStream stream(bool starts_with_blank_row) {
    using Held = std::shared_ptr<Cursor>;
    blank_row_is_due_ = starts_with_blank_row;
    ArrowArrayStream stream{
        [](ArrowArrayStream* self, ArrowSchema* out) { return (*static_cast<Held*>(self->private_data))->schema(out); },
        [](ArrowArrayStream* self, ArrowArray* out) { return (*static_cast<Held*>(self->private_data))->next(out); },
        [](ArrowArrayStream*) -> const char* { return nullptr; },
        [](ArrowArrayStream* self) {
          delete static_cast<Held*>(self->private_data);
          self->release = nullptr;
        },
        new Held(shared_from_this())};
    return ArrowStream(&stream);
  }

 private:
  int schema(ArrowSchema* out) {
    call([this] { check_stream(rows_->get_schema(rows_.get(), schema_.get())); });
    *out = std::exchange(*schema_.get(), {});
    return 0;
  }

  int next(ArrowArray* out) {
    call([this] { check_stream(rows_->get_next(rows_.get(), batch_.get())); });
    if (blank_row_is_due_ && batch_ && batch_->length > 0) {
      drop_blank_row(*batch_.get());
      blank_row_is_due_ = false;
    }
    *out = std::exchange(*batch_.get(), {});
    return 0;
  }

  void check_stream(int code) {
    if (code == 0) return;
    AdbcStatusCode status = ADBC_STATUS_IO;
    const AdbcError* details = AdbcErrorFromArrayStream(rows_.get(), &status);
    DriverFailure failure = failure_of(status, details != nullptr ? *details : AdbcError{});
    if (const char* reason = rows_->get_last_error(rows_.get())) failure.reason = reason;
    link_->raise(failure);
  }

  /// Runs `work` on another thread, so that this one can still be interrupted.
  void call(std::function<void()> work) {
    const auto pending = in_background([self = shared_from_this(), work = std::move(work)] { work(); });
    seconds waited{};
    seconds next_look = kConnectTimeout;
    const auto is_too_long = [&](seconds so_far) {
      waited = so_far;
      if (link_->timeout) return is_past(so_far, *link_->timeout);
      if (!link_->watches_for_freezing || so_far < next_look) return is_past(so_far, kQueryTimeout);
      next_look = so_far + kConnectTimeout;
      waited = next_look;
      return is_frozen(pending);
    };
    try {
      if (await(pending, resources_, is_too_long)) return pending.get();
    } catch (const Cancelled&) {
      if (!stop(pending)) link_->lost = sluice::format("{}: the connection was given up", link_->errors.shown());
      throw;
    }
    if (!stop(pending)) link_->lost = link_->no_answer(waited);
    throw TimedOut(link_->no_answer(waited));
  }

  [[nodiscard]] bool is_frozen(const std::shared_future<void>& pending) const {
    const auto second = in_background(
        [library = link_->library, uri = link_->uri, errors = link_->errors] { Link(library, uri, errors).connect(); });
    return !await(second, resources_,
                  [&](seconds waited) { return waited >= kConnectTimeout || ends_within(pending, {}); });
  }

  /// False if the query has not stopped, or the request to stop it may yet arrive and hit another.
  bool stop(const std::shared_future<void>& pending) {
    const auto stopping = in_background([self = shared_from_this(), pending] {
      // A request that arrives before its query is ignored.
      const Clock::time_point end = Clock::now() + kTimeToStop;
      do {
        AdbcStatementCancel(&self->statement_, nullptr);
      } while (!ends_within(pending, milliseconds(200)) && Clock::now() < end);
    });
    return ends_within(stopping, kTimeToStop) && ends_within(pending, {});
  }

  std::shared_ptr<Link> link_;
  Resources resources_;
  AdbcStatement statement_{};
  Owned<ArrowArrayStream> rows_;
  // The driver writes to these, and not to the caller's, since it may do so after the caller has gone.
  Owned<ArrowSchema> schema_;
  Owned<ArrowArray> batch_;
  bool blank_row_is_due_ = false;
};

AdbcSession::AdbcSession(const std::string& driver, const std::string& uri, const OpenRequest& open_request)
    : link_(std::make_shared<Link>(load_driver(driver), uri, DriverErrors(uri, open_request.any_mask))) {
  set_timeout(open_request.options.timeout_seconds);
  const seconds limit = link_->timeout.value_or(kConnectTimeout);
  // A connection attempt cannot be cancelled, so one that is given up on is left to end by itself.
  const auto connected = in_background([link = link_] {
    link->connect();
    link->ask_driver_name();
  });
  if (!await(connected, open_request.resources, [&](seconds waited) { return is_past(waited, limit); }))
    throw Error(link_->no_answer(limit));
  connected.get();
}

AdbcSession::~AdbcSession() = default;

const std::string& AdbcSession::driver_name() const { return link_->driver_name; }

void AdbcSession::set_timeout(std::optional<int64_t> limit) {
  link_->timeout = limit ? std::optional(seconds(*limit)) : std::nullopt;
}

void AdbcSession::watch_for_freezing() { link_->watches_for_freezing = true; }

void AdbcSession::run(const std::string& sql, const Resources& resources) {
  Cursor::start(link_, sql, false, resources);
}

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
  return Cursor::start(link_, sql, true, resources)->stream(false);
}

ArrowStream AdbcSession::query_after_blank_row(const std::string& sql, const Resources& resources) {
  return Cursor::start(link_, sql, true, resources)->stream(true);
}

}  // namespace sluice
