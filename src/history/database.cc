#include "history/database.h"

#include <fcntl.h>

#include <filesystem>

#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/os/file_status.h"
#include "base/os/file_system.h"
#include "base/text.h"
#include "history/schema.h"
#include "store/plugin_library.h"

namespace sluice::history {
namespace {

namespace fs = std::filesystem;

/// A `.gitignore` that is there stays. The history works without one, so a failure is not reported.
void keep_out_of_git(const fs::path& folder) {
  const os::Opened opened = os::file_system().open(folder / ".gitignore", O_WRONLY | O_CREAT | O_EXCL);
  if (opened.problem) return;
  const Descriptor file(opened.fd, ".gitignore");
  [[maybe_unused]] const std::error_code ignored = os::file_system().write(file.fd(), "*\n");
}

std::string name_of(const Location& location) { return "the history " + location.shown(); }

/// SQLite has meanings of its own for `:memory:` and `file:`.
std::string plain_file(const Location& location) {
  return location.place().starts_with('/') ? location.place() : "./" + location.place();
}

std::unique_ptr<Connection> connect(const Location& location) {
  if (location.is_postgres()) {
    const auto* plugin = static_cast<const PostgresPlugin*>(plugin_table(Plugin::History, "sluice_postgres"));
    return plugin->connect(location.place(), name_of(location));
  }
  return connect_to_sqlite(plain_file(location), name_of(location));
}

bool is_absent_file(const Location& location) { return !location.is_postgres() && !os::status_of(location.place()); }

[[noreturn]] void refuse_absent(const Location& location) {
  fail("there is no history at {}; `sluice check` records one when it runs a suite file", location.shown());
}

}  // namespace

std::string sql_list(const std::vector<int64_t>& numbers) {
  std::vector<std::string> texts;
  for (const int64_t number : numbers) texts.push_back(std::to_string(number));
  return join(texts, ",");
}

Database Database::create(const Location& location) {
  const fs::path folder = location.is_postgres() ? fs::path() : fs::path(location.place()).parent_path();
  if (!folder.empty()) {
    const std::error_code problem = os::file_system().create_folders(folder);
    if (problem) fail("{}: cannot create its folder: {}", name_of(location), problem.message());
  }
  if (folder.filename() == ".sluice") keep_out_of_git(folder);
  return {connect(location), name_of(location)};
}

Database Database::open_existing(const Location& location, Access access) {
  if (is_absent_file(location)) refuse_absent(location);
  Database database(connect(location), name_of(location));
  database.connection().begin(Access::Read);
  const int64_t version = stored_version(database);
  database.connection().roll_back();
  if (location.is_postgres() && version == 0) refuse_absent(location);
  const bool needs_copy = !location.is_postgres() && version < kVersion && access == Access::Read;
  if (needs_copy) database.connection_ = copy_of_sqlite(plain_file(location), database.name());
  return database;
}

Database Database::open_to_rehearse(const Location& location) {
  return is_absent_file(location) ? in_memory() : Database(connect(location), name_of(location));
}

Database Database::in_memory() { return {connect_to_sqlite(":memory:", "the history"), "the history"}; }

int64_t Database::next_id(std::string_view table) const {
  const int64_t last = number(format("SELECT max(id) FROM {}", table));
  if (last == INT64_MAX) fail("{} has no number left for its {}", name_, table);
  return last + 1;
}

Transaction::Transaction(const Database& database, Access access) : database_(database) {
  try {
    database_.connection().begin(access);
    if (stored_version(database_) == kVersion) return;
    if (access == Access::Read) {
      roll_back();
      database_.connection().begin(Access::Write);
    }
    migrate(database_);
  } catch (...) {
    roll_back();
    throw;
  }
}

Transaction::~Transaction() {
  if (is_open_) roll_back();
}

void Transaction::commit() {
  database_.connection().run_script("COMMIT");
  is_open_ = false;
}

void Transaction::roll_back() {
  try {
    database_.connection().roll_back();
  } catch (const std::exception&) {
    // The database has rolled it back itself, or does when the connection closes.
    return;
  }
}

}  // namespace sluice::history
