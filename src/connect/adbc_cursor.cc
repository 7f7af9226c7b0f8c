#include "connect/adbc_cursor.h"

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "base/fail.h"
#include "connect/adbc_link.h"
#include "connect/background.h"
#include "formats/arrow/arrow_type.h"

namespace sluice {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;
using std::chrono::seconds;

/// How long a query may go without an answer by default.
constexpr seconds kQueryTimeout{3600};
/// How long a cancelled query may take to stop before its connection is given up.
constexpr seconds kTimeToStop{3};

void drop_blank_row(ArrowArray& batch) {
  for (ArrowArray* column : std::span(batch.children, batch.n_children)) {
    if (!arrow_is_null(*column, column->offset)) fail("the database sent its rows in an unexpected order");
    ++column->offset;
    --column->length;
    column->null_count = -1;
  }
  --batch.length;
}

/// A statement and its rows, which must not outlive it.
class Cursor : public std::enable_shared_from_this<Cursor> {
 public:
  Cursor(std::shared_ptr<AdbcLink> link, const Resources& resources) : link_(std::move(link)), resources_(resources) {}
  ~Cursor() {
    schema_ = {};
    batch_ = {};
    rows_ = {};
    if (statement_.private_data != nullptr) AdbcStatementRelease(&statement_, nullptr);
  }

  void execute(const std::string& sql) { start(sql, nullptr); }

  /// The stream is read only by Sluice's own code, which its functions may therefore throw through.
  ArrowStream query(const std::string& sql, FirstRow first_row) {
    start(sql, rows_.get());
    blank_row_is_due_ = first_row == FirstRow::Blank;
    using Held = std::shared_ptr<Cursor>;
    ArrowArrayStream stream{.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) { return of(self).schema(out); },
                            .get_next = [](ArrowArrayStream* self, ArrowArray* out) { return of(self).next(out); },
                            .get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; },
                            .release =
                                [](ArrowArrayStream* self) {
                                  delete static_cast<Held*>(self->private_data);
                                  self->release = nullptr;
                                },
                            .private_data = new Held(shared_from_this())};
    return ArrowStream(&stream);
  }

 private:
  static Cursor& of(ArrowArrayStream* stream) { return **static_cast<std::shared_ptr<Cursor>*>(stream->private_data); }

  /// `rows` is null for a statement that returns none.
  void start(const std::string& sql, ArrowArrayStream* rows) {
    if (!link_->lost.empty()) throw Error(link_->lost);
    link_->check([&](AdbcError* error) { return AdbcStatementNew(&link_->connection, &statement_, error); });
    link_->check([&](AdbcError* error) { return AdbcStatementSetSqlQuery(&statement_, sql.c_str(), error); });
    call([this, rows] {
      link_->check([&](AdbcError* error) { return AdbcStatementExecuteQuery(&statement_, rows, nullptr, error); });
    });
  }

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
    std::optional<seconds> unanswered_for;
    try {
      unanswered_for = wait_for(pending);
    } catch (const Cancelled&) {
      stop_or_give_up(pending, sluice::format("{}: the connection was given up", link_->errors.shown()));
      throw;
    }
    if (unanswered_for) {
      const std::string message = link_->no_answer(*unanswered_for);
      stop_or_give_up(pending, message);
      throw TimedOut(message);
    }
    pending.get();
  }

  /// Nothing if the call ends in time, or else how long it was waited for.
  [[nodiscard]] std::optional<seconds> wait_for(const PendingCall& pending) const {
    const seconds limit = link_->timeout.value_or(kQueryTimeout);
    const bool watches_for_freezing = link_->watches_for_freezing && !link_->timeout;
    seconds waited{};
    seconds next_look = kConnectTimeout;
    const auto is_too_long = [&](seconds so_far) {
      waited = so_far;
      if (!watches_for_freezing || so_far < next_look) return is_past(so_far, limit);
      // It takes this long to learn that a server is frozen.
      waited += kConnectTimeout;
      next_look = waited;
      return is_frozen(pending);
    };
    const bool ended = await(pending, resources_, is_too_long);
    if (ended) return std::nullopt;
    return waited;
  }

  [[nodiscard]] bool is_frozen(const PendingCall& pending) const {
    const auto second = in_background([library = link_->library, uri = link_->uri, errors = link_->errors] {
      AdbcLink(library, uri, errors).connect();
    });
    return !await(second, resources_, [&](seconds waited) { return waited >= kConnectTimeout || has_ended(pending); });
  }

  /// The connection is lost, for `reason`, if the query does not stop, or the request to stop it may yet arrive and hit
  /// another.
  void stop_or_give_up(const PendingCall& pending, const std::string& reason) {
    const auto stopping = in_background([self = shared_from_this(), pending] {
      // A request that arrives before its query is ignored.
      const Clock::time_point end = Clock::now() + kTimeToStop;
      do {
        AdbcStatementCancel(&self->statement_, nullptr);
      } while (!ends_within(pending, milliseconds(200)) && Clock::now() < end);
    });
    const bool stopped = ends_within(stopping, kTimeToStop) && has_ended(pending);
    if (!stopped) link_->lost = reason;
  }

  std::shared_ptr<AdbcLink> link_;
  Resources resources_;
  AdbcStatement statement_{};
  Owned<ArrowArrayStream> rows_;
  // The driver writes to these, and not to the caller's, since it may do so after the caller has gone.
  Owned<ArrowSchema> schema_;
  Owned<ArrowArray> batch_;
  bool blank_row_is_due_ = false;
};

}  // namespace

void run_statement(const std::shared_ptr<AdbcLink>& link, const std::string& sql, const Resources& resources) {
  std::make_shared<Cursor>(link, resources)->execute(sql);
}

ArrowStream run_query(const std::shared_ptr<AdbcLink>& link, const std::string& sql, FirstRow first_row,
                      const Resources& resources) {
  return std::make_shared<Cursor>(link, resources)->query(sql, first_row);
}

}  // namespace sluice
