#include "database/adbc.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>
#include <dlfcn.h>
#include <re2/re2.h>
#include <unistd.h>

#include <cerrno>
#include <future>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// A driver by its short name is looked for beside the driver manager, where conda puts it.
std::string driver_library(const std::string& driver) {
  Dl_info manager{};
  dladdr(reinterpret_cast<const void*>(&AdbcDatabaseNew), &manager);
  const std::string own_path = manager.dli_fname;
  for (const char* prefix : {"libadbc_driver_", "lib"}) {
    std::string path = format("{}{}{}.so", own_path.substr(0, own_path.rfind('/') + 1), prefix, driver);
    if (access(path.c_str(), R_OK) == 0) return path;
  }
  return driver;
}

}  // namespace

struct AdbcSession::State {
  ~State() {
    if (connection.private_data != nullptr) AdbcConnectionRelease(&connection, nullptr);
    if (database.private_data != nullptr) AdbcDatabaseRelease(&database, nullptr);
  }

  /// Drivers repeat parts of a URI that they cannot parse, and servers repeat values that they cannot.
  [[nodiscard]] std::string explain(std::string reason) const {
    static const RE2 query_text(R"((?s)(Query was|LINE \d+):.*)");
    static const RE2 driver_talk(R"(\[[A-Za-z ]+\] |Failed to [^:]*: |Execution error \[\w*\]: |ERROR:  |\n\t)");
    static const RE2 value(R"((invalid input[^:]*|out of range[^:]*): "[^\n]*)");
    RE2::Replace(&reason, query_text, "");
    RE2::GlobalReplace(&reason, driver_talk, " ");
    RE2::GlobalReplace(&reason, value, R"(\1)");
    for (const std::string& secret : secrets) RE2::GlobalReplace(&reason, RE2::QuoteMeta(secret), "***");
    reason = trim_unicode(reason);
    return format("{}: {}", shown, hide_passwords(reason.substr(0, reason.find('\n'))));
  }

  template <typename Call>
  void check(Call call) const {
    AdbcError error{};
    const AdbcStatusCode code = call(&error);
    const std::string reason = error.message != nullptr ? error.message : AdbcStatusCodeMessage(code);
    if (error.release != nullptr) error.release(&error);
    if (code != ADBC_STATUS_OK) throw Error(explain(reason));
  }

  AdbcDatabase database{};
  AdbcConnection connection{};
  std::string shown;
  std::vector<std::string> secrets;
};

/// A statement and its rows, which must not outlive it.
struct AdbcSession::Cursor {
  Cursor(std::shared_ptr<State> owner, const std::string& sql, Resources given)
      : state(std::move(owner)), resources(std::move(given)) {
    state->check([&](AdbcError* error) { return AdbcStatementNew(&state->connection, &statement, error); });
    state->check([&](AdbcError* error) { return AdbcStatementSetSqlQuery(&statement, sql.c_str(), error); });
  }
  ~Cursor() {
    rows = {};
    AdbcStatementRelease(&statement, nullptr);
  }

  /// Runs `work` on another thread, so that this one can still be interrupted.
  template <typename Work>
  auto wait_for(Work work) {
    auto pending = std::async(std::launch::async, work);
    try {
      for (Heartbeat heartbeat(resources, "");
           pending.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready;)
        heartbeat.beat(0);
    } catch (const Cancelled&) {
      do {
        AdbcStatementCancel(&statement, nullptr);
      } while (pending.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready);
      throw;
    }
    return pending.get();
  }

  void execute(bool returns_rows) {
    wait_for([&] {
      state->check([&](AdbcError* error) {
        return AdbcStatementExecuteQuery(&statement, returns_rows ? rows.get() : nullptr, nullptr, error);
      });
    });
  }

  /// The stream is read only by Sluice's own code, which these may therefore throw through.
  template <typename Out>
  static int forward(ArrowArrayStream* outer, int (*ArrowArrayStream::*call)(ArrowArrayStream*, Out*), Out* out) {
    Cursor& self = *static_cast<Cursor*>(outer->private_data);
    ArrowArrayStream* inner = self.rows.get();
    if (self.wait_for([&] { return (inner->*call)(inner, out); }) == 0) return 0;
    const char* last_error = inner->get_last_error(inner);
    const std::string reason = last_error != nullptr ? last_error : "the query failed";
    self.on_failure(reason);
    throw Error(self.state->explain(reason));
  }

  std::shared_ptr<State> state;
  Resources resources;
  AdbcStatement statement{};
  Owned<ArrowArrayStream> rows;
  std::function<void(std::string_view)> on_failure;
};

AdbcSession::AdbcSession(const std::string& driver, const std::string& uri, const std::string& shown,
                         const Resources& resources)
    : state_(std::make_shared<State>()) {
  state_->shown = shown;
  static const RE2 password(R"((?i)://[^:/@]*:(.+)@|(?:password|pwd)=([^&; ]+))");
  std::string_view rest = uri;
  for (std::string in_authority, in_query; RE2::FindAndConsume(&rest, password, &in_authority, &in_query);) {
    std::string pieces = in_authority + in_query;
    state_->secrets.push_back(pieces);
    std::ranges::replace(pieces, '/', '@');
    for (const std::string& piece : split(pieces, '@')) {
      if (piece.size() > 1) state_->secrets.push_back(piece);
    }
  }
  // A connection attempt cannot be cancelled, so one that is given up on is left to end by itself.
  std::packaged_task<void()> connect([state = state_, library = driver_library(driver), uri] {
    AdbcDatabase* database = &state->database;
    state->check([&](AdbcError* error) { return AdbcDatabaseNew(database, error); });
    state->check([&](AdbcError* error) {
      return AdbcDriverManagerDatabaseSetLoadFlags(database, ADBC_LOAD_FLAG_DEFAULT, error);
    });
    state->check([&](AdbcError* error) { return AdbcDatabaseSetOption(database, "driver", library.c_str(), error); });
    state->check([&](AdbcError* error) { return AdbcDatabaseSetOption(database, "uri", uri.c_str(), error); });
    state->check([&](AdbcError* error) { return AdbcDatabaseInit(database, error); });
    state->check([&](AdbcError* error) { return AdbcConnectionNew(&state->connection, error); });
    state->check([&](AdbcError* error) { return AdbcConnectionInit(&state->connection, database, error); });
  });
  std::future<void> connected = connect.get_future();
  std::thread(std::move(connect)).detach();
  for (Heartbeat heartbeat(resources, "");
       connected.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready;)
    heartbeat.beat(0);
  connected.get();
}

AdbcSession::~AdbcSession() = default;

void AdbcSession::run(const std::string& sql, const Resources& resources) {
  Cursor(state_, sql, resources).execute(false);
}

ArrowStream AdbcSession::query(const std::string& sql, const Resources& resources) {
  auto cursor = std::make_unique<Cursor>(state_, sql, resources);
  cursor->on_failure = [this, sql, resources](std::string_view reason) { look_into_failure(sql, reason, resources); };
  cursor->execute(true);
  ArrowArrayStream stream{
      [](ArrowArrayStream* self, ArrowSchema* out) {
        return Cursor::forward(self, &ArrowArrayStream::get_schema, out);
      },
      [](ArrowArrayStream* self, ArrowArray* out) { return Cursor::forward(self, &ArrowArrayStream::get_next, out); },
      [](ArrowArrayStream*) -> const char* { return nullptr; },
      [](ArrowArrayStream* self) {
        delete static_cast<Cursor*>(self->private_data);
        self->release = nullptr;
      },
      cursor.release()};
  return ArrowStream(&stream);
}

}  // namespace sluice
