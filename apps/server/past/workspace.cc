#include "server/past/workspace.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/text.h"
#include "history/refusal.h"
#include "history/result_cache.h"
#include "server/http/message.h"
#include "suite/given_variables.h"
#include "suite/history_keys.h"
#include "suite/parsed_suite.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

constexpr const char* kUsualSuite = "sluice.yaml";
constexpr size_t kHandleDigits = 20;
constexpr int64_t kSecondsInMoment = 5;

SuiteOptions with_places(SuiteOptions options) {
  options.env = escape_bad_bytes(options.env);
  if (options.suite.empty() && os::status_of(kUsualSuite)) options.suite = kUsualSuite;
  if (options.suite.empty() && options.history.empty())
    fail("there is no {} here; give --suite FILE, or --history to look at a history alone", kUsualSuite);
  if (options.suite.empty() || !options.history.empty()) return options;
  const Suite suite = Suite::from_file(options.suite);
  const ParsedSuite parsed(suite);
  options.history = history_of_suite(parsed.root(), parsed.folder(), Variables(options.vars));
  if (options.history.empty()) options.history = history::Location::beside(options.suite).place();
  return options;
}

/// What tells a SQLite file from another that has taken its place.
std::optional<os::FileId> file_of(const history::Location& location) {
  if (location.is_postgres()) return std::nullopt;
  const std::optional<os::FileStatus> status = os::status_of(location.place());
  return status ? std::optional(status->id) : std::nullopt;
}

/// The history words it for the command, whose user may know where the history is.
HttpError as_http_error(const history::Refusal& refusal, const history::Database& database) {
  std::string message = refusal.what();
  replace_all(message, database.name(), "the history");
  replace_all(message, "--up-to", "`up_to`");
  replace_all(message, "--table NAME", "`table`");
  replace_all(message, "run `sluice check`", "run a scan");
  return {refusal.key() == "id" ? 404 : 400, message, refusal.key()};
}

}  // namespace

/// There is at most one for each thread, and the watcher.
struct Workspace::Connections {
  struct Open {
    history::Database database;
    std::optional<os::FileId> file;
  };

  Open take(const history::Location& location) {
    const std::optional<os::FileId> file = file_of(location);
    {
      const std::scoped_lock lock(mutex);
      std::erase_if(idle, [&](const Open& open) { return open.file != file; });
      if (!idle.empty()) {
        Open open = std::move(idle.back());
        idle.pop_back();
        return open;
      }
    }
    history::Database database = history::Database::create(location);
    if (!file && !location.is_postgres()) history::Transaction(database, history::Access::Write).commit();
    return {std::move(database), file_of(location)};
  }

  void put_back(Open open) {
    const std::scoped_lock lock(mutex);
    idle.push_back(std::move(open));
  }

  /// SQLite counts the changes of other connections, so one that makes none is set apart to ask it.
  std::string state_of(const history::Location& location) {
    const std::scoped_lock lock(watcher_mutex);
    if (!watcher || watcher->file != file_of(location)) {
      watcher = take(location);
      ++watchers;
    }
    try {
      return format("{} {}", watchers, watcher->database.connection().state());
    } catch (const Error&) {
      // The server may have dropped it. No other state is like this one.
      watcher.reset();
      return std::to_string(watchers);
    }
  }

  std::mutex mutex;
  std::vector<Open> idle;
  std::mutex watcher_mutex;
  std::optional<Open> watcher;
  uint64_t watchers = 0;
  history::ResultCache results;
};

Workspace::Workspace(SuiteOptions options)
    : options_(with_places(std::move(options))),
      files_(options_.vars),
      location_(options_.history),
      own_user_(history::Present::from("", "").user),
      connections_(std::make_unique<Connections>()) {
  if (has_suite()) {
    const std::shared_ptr<const SuiteState> state = suite();
    if (!state->error.empty()) throw Error(state->error);
    require_known_variables(state->whole->root, options_.vars);
    suite_key_ = location_.suite_key(options_.suite, state->name);
  } else {
    // With no suite to fill it, a new history can only be a slip in typing.
    history::Database::open_existing(location_, history::Access::Write);
  }
  handle_key_ = write("", [](const Visit& visit) {
    return keyed_digest(visit.database("SELECT value FROM facts WHERE name = 'row_key'").at(0).text(0), "handles");
  });
}

Workspace::~Workspace() = default;

std::shared_ptr<const SuiteState> Workspace::suite() const {
  if (!has_suite()) throw HttpError(409, "this service shows a history alone; start it with --suite to scan or edit");
  return files_.state_of(options_.suite);
}

std::string Workspace::check_handle(const std::string& table, const std::string& check_id) const {
  return keyed_digest(handle_key_, quote(table) + check_id).substr(0, kHandleDigits);
}

std::string Workspace::moment() const {
  return format("{} {} {}", history::seconds_on_clock() / kSecondsInMoment, files_.count_changes(),
                connections_->state_of(location_));
}

void Workspace::run(history::Access access, const std::string& user,
                    const std::function<void(const Visit&)>& work) const {
  std::map<std::string, std::optional<MasksByTable>> masks_by_suite;
  const auto masks_of_table = [&](const history::Lineage& lineage) -> std::optional<history::MaskedFields> {
    const std::string& key = lineage.key.suite;
    if (!masks_by_suite.contains(key)) masks_by_suite[key] = masks_of_suite(key);
    const std::optional<MasksByTable>& masks = masks_by_suite[key];
    if (!masks) return std::nullopt;
    return history::MaskedFields::of_table(lineage.key.table, *masks);
  };
  const history::Reader reader{history::Present::from("", user.empty() ? own_user_ : user), masks_of_table,
                               &connections_->results};
  Connections::Open open = connections_->take(location_);
  try {
    history::Transaction transaction(open.database, access);
    work({open.database, reader});
    if (access == history::Access::Write) transaction.commit();
  } catch (const history::Refusal& refusal) {
    const HttpError error = as_http_error(refusal, open.database);
    connections_->put_back(std::move(open));
    throw HttpError(error);
  } catch (const HttpError&) {
    // Any other failure may be the connection's own, so that one is closed.
    connections_->put_back(std::move(open));
    throw;
  }
  connections_->put_back(std::move(open));
}

std::optional<Workspace::MasksByTable> Workspace::masks_of_suite(const std::string& key) const {
  if (has_suite() && key == suite_key_) return suite()->masks;
  const std::string path = location_.suite_path(key);
  // A suite whose file is not here has only the masks that the history knows of.
  if (path.empty() || !os::status_of(path)) return MasksByTable();
  return files_.state_of(path)->masks;
}

}  // namespace sluice::server
