#include "exec/query/query_session.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "exec/query/query_answer.h"
#include "exec/query/query_plan.h"
#include "exec/query/vector_writer.h"
#include "exec/sql/dialect.h"

namespace sluice {
namespace {

using duck::api;

constexpr const char* kScanFailed = "a table could not be read";

/// DuckDB has half of the memory, and may keep a few scans going.
Resources for_each_scan(Resources resources) {
  resources.memory_limit /= 4;
  resources.on_progress = nullptr;
  return resources;
}

/// A table function's column 0 means nothing. DuckDB asks for that one when it only counts rows.
std::string name_in_function(size_t position) { return format("c{}", position); }

std::string value_in_view(const FedTable& table, size_t column) {
  // A bare NULL suits any operator.
  if (table.type_of(column).type.kind == Kind::Missing) return "NULL";
  const std::string& structure = table.structure_of(column);
  if (structure.empty()) return name_in_function(column + 1);
  return format("from_json({}, {})", name_in_function(column + 1), dialect_named("duckdb").quote_text(structure));
}

std::string view_of(const FedTable& table, const std::string& function, std::optional<size_t> marked = {}) {
  const Dialect& dialect = dialect_named("duckdb");
  std::vector<std::string> items;
  for (size_t i = 0; i < table.columns().size(); ++i) {
    const std::string& name = table.columns()[i].name_in_query;
    items.push_back(format("{}{} AS {}", value_in_view(table, i),
                           i == marked ? format(" COLLATE {}", kMarkingCollation) : "",
                           dialect.quote_name(name.empty() ? format("column{}", i + 1) : name)));
  }
  if (items.empty()) items.emplace_back("NULL");
  return format("CREATE OR REPLACE VIEW {} AS SELECT {} FROM {}()", dialect.quote_name(table.name()), join(items, ", "),
                function);
}

}  // namespace

QuerySession::QuerySession(const std::deque<FedTable>& tables, const Zone& zone, Resources resources)
    : resources_(std::move(resources)), scan_resources_(for_each_scan(resources_)), database_(resources_, zone) {
  for (const FedTable& table : tables) offer(table);
}

void QuerySession::vet(const std::string& query) {
  std::vector<std::string> names;
  for (const Offer& each : offers_) names.push_back(lower(each.table.name()));
  database_.vet(query, names);
}

std::vector<Record> QuerySession::rows(const std::string& sql, Columns columns) {
  columns_ = columns;
  try {
    return database_.rows(sql);
  } catch (const QueryFailure&) {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    throw;
  }
}

std::string QuerySession::structure_of(const FedTable& table, size_t column) {
  const std::string sql = format("SELECT json_group_structure({}::JSON)::VARCHAR FROM {}()",
                                 name_in_function(column + 1), function_of(table));
  std::string structure(rows(sql, Columns::AreOnlyShown).at(0).fields[0].value.text());
  // A difference of two such numbers may be negative.
  for (const std::string before : {"[", ":"}) replace_all(structure, before + R"("UBIGINT")", before + R"("HUGEINT")");
  return structure;
}

bool QuerySession::orders(const std::string& query, const FedTable& table, size_t column) {
  database_.run(view_of(table, function_of(table), column));
  const bool is_ordered = orders_marked_column(database_, query);
  database_.run(view_of(table, function_of(table)));
  return is_ordered;
}

bool QuerySession::rounds_text(const std::string& query) { return rounds_text_to_compare(database_, query); }

std::string QuerySession::function_of(const FedTable& table) const {
  const auto found = std::ranges::find_if(offers_, [&](const Offer& each) { return &each.table == &table; });
  return format("sluice_table_{}", found - offers_.begin() + 1);
}

void QuerySession::offer(const FedTable& table) {
  Offer& offered = offers_.emplace_back(*this, table);
  const std::string name = function_of(table);
  const duck::Object function = duck::own(api().create_table_function(), api().destroy_table_function);
  api().table_function_set_name(function.get(), name.c_str());
  api().table_function_set_extra_info(function.get(), &offered, nullptr);
  api().table_function_set_bind(function.get(), describe_table);
  api().table_function_set_init(function.get(), start_scan);
  api().table_function_set_function(function.get(), give_rows);
  api().table_function_supports_projection_pushdown(function.get(), true);
  if (api().register_table_function(database_.connection(), function.get()) != duck::Outcome::Success)
    fail("cannot give DuckDB the table {}", table.name());
  database_.run(view_of(table, name));
}

void QuerySession::describe_table(duck::Handle info) {
  const FedTable& table = static_cast<Offer*>(api().bind_get_extra_info(info))->table;
  for (size_t i = 0; i <= table.columns().size(); ++i) {
    const duck::Object type = logical_type_of(i == 0 ? FedType{{Kind::Boolean}} : table.type_of(i - 1));
    api().bind_add_result_column(info, name_in_function(i).c_str(), type.get());
  }
  api().bind_set_cardinality(info, table.rows(), true);
}

std::vector<std::optional<size_t>> QuerySession::columns_asked_for(const FedTable& table, duck::Handle info) const {
  std::vector<std::optional<size_t>> columns(api().init_get_column_count(info));
  std::vector<size_t> untyped;
  for (size_t i = 0; i < columns.size(); ++i) {
    const uint64_t position = api().init_get_column_index(info, i);
    if (position == 0) continue;
    const size_t column = position - 1;
    if (column >= table.columns().size()) fail("DuckDB asks for a column that {} does not have", table.name());
    columns[i] = column;
    if (columns_ == Columns::AreOnlyShown) continue;
    table.require_usable(column);
    if (!table.reading_of(column)) untyped.push_back(column);
  }
  if (!untyped.empty()) throw NeedsSurvey{&table, untyped};
  return columns;
}

void QuerySession::start_scan(duck::Handle info) {
  const auto& [session, table] = *static_cast<Offer*>(api().init_get_extra_info(info));
  try {
    auto feed = std::make_unique<TableFeed>(table, session.columns_asked_for(table, info), session.scan_resources_);
    api().init_set_init_data(info, feed.release(), [](void* data) { delete static_cast<TableFeed*>(data); });
    api().init_set_max_threads(info, session.resources_.threads);
  } catch (...) {
    session.keep_failure();
    api().init_set_error(info, kScanFailed);
  }
}

void QuerySession::give_rows(duck::Handle info, duck::Handle chunk) {
  try {
    static_cast<TableFeed*>(api().function_get_init_data(info))->fill(chunk);
  } catch (...) {
    static_cast<Offer*>(api().function_get_extra_info(info))->session.keep_failure();
    api().function_set_error(info, kScanFailed);
  }
}

void QuerySession::keep_failure() {
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = std::current_exception();
}

}  // namespace sluice
