#include "exec/query/embedded_duckdb.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "base/fail.h"
#include "base/memory.h"
#include "base/os/file_system.h"
#include "base/os/temporary_folder.h"
#include "base/text.h"
#include "exec/query/interruptible.h"
#include "exec/query/query_answer.h"
#include "exec/sql/dialect.h"
#include "formats/arrow/stream.h"

namespace sluice {
namespace {

using duck::api;

/// With less, DuckDB cannot join or group, however much it spills.
constexpr uint64_t kMemoryForThread = 96 << 20;

/// The first lines. The rest repeat the query as Sluice wrapped it, or suggest settings that no user can change.
std::string shortened(std::string_view message) {
  if (message.starts_with("Out of Memory")) return "it needs more memory than `--memory-limit` gives it";
  std::vector<std::string> lines = split(message.substr(0, message.find("\n\n")), '\n');
  lines.resize(lines.size() > 1 && !lines[1].starts_with('\t') ? 2 : 1);
  return escape_bad_bytes(join(lines, " "));
}

/// What one query returned, which reads as an Arrow stream.
class DuckdbResult {
 public:
  /// Throws QueryFailure.
  void ask(duck::Handle connection, const std::string& sql) {
    if (api().query(connection, sql.c_str(), &result_) == duck::Outcome::Success) return;
    const char* message = api().result_error(&result_);
    throw QueryFailure(shortened(message != nullptr ? message : "DuckDB gives no reason"));
  }
  DuckdbResult() = default;
  DuckdbResult(const DuckdbResult&) = delete;
  ~DuckdbResult() { api_.destroy_result(&result_); }

  /// It must not outlive this.
  ArrowStream stream() {
    options_ = duck::own(api().result_get_arrow_options(&result_), api().destroy_arrow_options);
    ArrowArrayStream stream{
        .get_schema = [](ArrowArrayStream* self, ArrowSchema* out) { return of(self).describe(out); },
        .get_next = [](ArrowArrayStream* self, ArrowArray* out) { return of(self).next(out); },
        .get_last_error = [](ArrowArrayStream* self) { return api().error_data_message(of(self).error_.get()); },
        .release = [](ArrowArrayStream* self) { self->release = nullptr; },
        .private_data = this};
    return ArrowStream(&stream);
  }

 private:
  static DuckdbResult& of(ArrowArrayStream* stream) { return *static_cast<DuckdbResult*>(stream->private_data); }

  int describe(ArrowSchema* out) {
    std::vector<duck::Object> owned;
    std::vector<duck::Handle> types;
    std::vector<const char*> names;
    for (uint64_t i = 0; i < api().column_count(&result_); ++i) {
      owned.push_back(duck::own(api().column_logical_type(&result_, i), api().destroy_logical_type));
      types.push_back(owned.back().get());
      names.push_back(api().column_name(&result_, i));
    }
    return code_of(api().to_arrow_schema(options_.get(), types.data(), names.data(), types.size(), out));
  }

  int next(ArrowArray* out) {
    const duck::Object chunk = duck::own(api().fetch_chunk(result_), api().destroy_data_chunk);
    out->release = nullptr;
    return chunk ? code_of(api().data_chunk_to_arrow(options_.get(), chunk.get(), out)) : 0;
  }

  int code_of(duck::Handle error) {
    error_ = duck::own(error, api().destroy_error_data);
    return error != nullptr ? EINVAL : 0;
  }

  const duck::Api& api_ = api();  ///< Loading it can throw, which the destructor must not.
  duck::Returned result_;
  duck::Object options_;
  duck::Object error_;
};

duck::Object open_database(const Resources& resources, const std::string& spill_folder) {
  const uint64_t memory = std::max(resources.memory_limit / 2, kMemoryForThread);
  const std::vector<std::pair<const char*, std::string>> settings = {
      {"threads", std::to_string(threads_within(memory, kMemoryForThread, resources.threads))},
      {"memory_limit", format("{}B", memory)},
      {"temp_directory", spill_folder},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"allow_community_extensions", "false"},
      {"allow_persistent_secrets", "false"}};
  duck::Handle handle = nullptr;
  api().create_config(&handle);
  const duck::Object config = duck::own(handle, api().destroy_config);
  for (const auto& [name, value] : settings) {
    if (api().set_config(config.get(), name, value.c_str()) != duck::Outcome::Success)
      fail("cannot start DuckDB, which refuses the setting {}", name);
  }
  char* words = nullptr;
  const duck::Outcome outcome = api().open_ext(nullptr, &handle, config.get(), &words);
  const std::unique_ptr<char, void (*)(void*)> error(words, api().free);
  if (outcome != duck::Outcome::Success) fail("cannot start DuckDB: {}", shortened(error ? words : ""));
  return duck::own(handle, api().close);
}

/// DuckDB knows an offset only as one of IANA's zones, whose signs are the other way round.
std::string name_for_duckdb(const Zone& zone) {
  if (zone.is_utc()) return "UTC";
  if (!zone.name().starts_with('+') && !zone.name().starts_with('-')) return zone.name();
  constexpr int64_t kHour = 3600 * kNanosPerSecond;
  const auto behind = static_cast<int64_t>(zone.to_utc(0));
  if (behind % kHour != 0)
    fail("a query cannot run in the `timezone` {}; name a place, such as Asia/Kolkata", zone.name());
  return format("Etc/GMT{:+}", behind / kHour);
}

/// DuckDB's own views, and its functions that tell of itself.
bool is_duckdbs_own(const std::string& name) {
  constexpr std::array kStarts = {"duckdb_",     "pg_",    "pragma_",        "sqlite_",        "current_setting",
                                  "getvariable", "getenv", "get_block_size", "json_serialize", "write_log"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); });
}

/// `key` and `path` lead to `name` in the tree of a parsed query.
bool is_forbidden(std::string_view key, std::string_view path, const std::string& name) {
  constexpr std::array kMakersOfRows = {"unnest", "range", "generate_series", "json_each", "json_tree"};
  if (path.ends_with(".function.function_name")) return std::ranges::count(kMakersOfRows, name) == 0;
  if (key == "function_name" || key == "table_name") return is_duckdbs_own(name);
  return !name.empty();
}

}  // namespace

EmbeddedDuckdb::SpillFolder::SpillFolder() : path(os::temporary_folder() + "/sluice-query-XXXXXX") {
  if (mkdtemp(path.data()) == nullptr) path.clear();
}

EmbeddedDuckdb::SpillFolder::~SpillFolder() {
  if (!path.empty()) std::ignore = os::file_system().remove_tree(path);
}

EmbeddedDuckdb::EmbeddedDuckdb(const Resources& resources, const Zone& zone)
    : resources_(resources), database_(open_database(resources, folder_.path)) {
  duck::Handle handle = nullptr;
  if (api().connect(database_.get(), &handle) != duck::Outcome::Success) fail("cannot connect to embedded DuckDB");
  connection_ = duck::own(handle, api().disconnect);
  // Only when it is set this way does DuckDB keep its right to the folder in which it spills.
  run("SET enable_external_access = false");
  run(format("SET TimeZone = {}; SET Calendar = 'gregorian'; SET lock_configuration = true",
             dialect_named("duckdb").quote_text(name_for_duckdb(zone))));
}

void EmbeddedDuckdb::run(const std::string& sql) { DuckdbResult().ask(connection(), sql); }

std::vector<Record> EmbeddedDuckdb::rows(const std::string& sql) {
  DuckdbResult answer;
  run_interruptibly(resources_, [&] { answer.ask(connection(), sql); }, [&] { api().interrupt(connection()); });
  try {
    return all_rows(answer.stream(), resources_);
  } catch (const Error& error) {
    throw QueryFailure(error.what());
  }
}

void EmbeddedDuckdb::vet(const std::string& query, const std::vector<std::string>& tables) {
  // It goes by DuckDB's own parser, so no spelling can hide a name.
  const std::string sql = format(
      "SELECT key, fullkey, value ->> '$' FROM json_tree(json_serialize_sql({})) WHERE type = 'VARCHAR' AND key IN "
      "('error_message', 'function_name', 'table_name', 'schema_name', 'catalog_name', 'show_type')",
      dialect_named("duckdb").quote_text(query));
  for (const Record& part : rows(sql)) {
    const std::string_view key = part.fields[0].value.text();
    const std::string_view text = part.fields[2].value.text();
    if (key == "error_message" && text.starts_with("Only SELECT"))
      throw QueryFailure("it must be one SELECT, and so a PIVOT must list its values with IN");
    if (key == "error_message") throw QueryFailure(shortened(text));
    const std::string name = lower(text);
    const bool is_given = key == "table_name" && std::ranges::count(tables, name) > 0;
    if (!is_given && is_forbidden(key, part.fields[1].value.text(), name))
      throw QueryFailure(format("it can read only the suite's tables, so it cannot use {}", quote(name)));
  }
}

}  // namespace sluice
