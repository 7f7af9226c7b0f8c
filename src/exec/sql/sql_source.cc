#include "exec/sql/sql_source.h"

#include <charconv>

#include "base/fail.h"
#include "base/text.h"
#include "exec/query/query_sql.h"
#include "formats/arrow/arrow_columns.h"

namespace sluice {
namespace {

/// A decimal's format is `d:precision,scale`.
std::optional<Digits> digits_of(const ArrowSchema& field, int scale) {
  const std::string_view type = field.format;
  if (!type.starts_with("d:")) return std::nullopt;
  int precision = 0;
  std::from_chars(type.data() + 2, type.data() + type.size(), precision);
  return Digits{precision - scale, scale};
}

/// A field of the struct `parent`, or a column if that is empty.
std::string step_into(const Dialect& dialect, const std::string& parent, std::string_view name) {
  if (parent.empty()) return dialect.quote_name(name);
  // After the table's own alias, a dot would name a column.
  if (lower(parent) == dialect.quote_name(kAlias)) return format("{}[{}]", parent, dialect.quote_text(name));
  return format("{}.{}", parent, dialect.quote_name(name));
}

/// Adds each place below a value that `steps` lead to. The first step must be into a list.
void add_elements(const ArrowSchema& field, const std::vector<ListField::Step>& steps,
                  std::vector<Relation::Elements>& places) {
  using enum ArrowType::Storage;
  const ArrowType stored(field);
  if (!steps.empty()) places.push_back({steps, stored.type, digits_of(field, stored.type.scale)});
  const bool is_list = stored.storage == List || stored.storage == ListView || stored.storage == FixedList;
  if (!is_list && (stored.storage != Struct || steps.empty())) return;
  for (int64_t i = 0; i < field.n_children; ++i) {
    std::vector<ListField::Step> further = steps;
    further.push_back(is_list ? ListField::Step() : stored.children[i].name);
    add_elements(*field.children[i], further, places);
  }
}

}  // namespace

ArrowStream SqlSource::select(const std::vector<std::string>& items, const std::string& rest,
                              const Resources& resources) const {
  const std::string prefix = own_prefix(relation_);
  std::vector<std::string> named;
  for (const std::string& item : items) named.push_back(format("{} AS {}{}", item, prefix, named.size() + 1));
  return connection_->query(format("SELECT {} FROM {}", join(named, ", "), rest), resources);
}

bool SqlSource::shares_database_with(const QueryHost& other) const {
  const auto* source = dynamic_cast<const SqlSource*>(&other);
  return measures_exactly() && source != nullptr && source->connection_ == connection_;
}

std::string SqlSource::rows_to_query(const Plan& plan, size_t table) const {
  // A stream's rows are set aside by their numbers, and then a query does not run here.
  return streams() ? relation_.from : remaining(plan, table).from;
}

uint64_t SqlSource::count_rows_of(const std::string& query, const Resources& resources) {
  return as_count(all_rows(select({"count(*)"}, returned_by(query), resources), resources).at(0).fields[0].value);
}

std::vector<Record> SqlSource::first_rows_of(const std::string& query, size_t most, const Resources& resources) {
  return all_rows(connection_->query(selecting_first_of(query, most), resources), resources);
}

std::unique_ptr<Scan> SqlSource::scan(const ScanRequest& /*request*/) {
  fail("this needs the rows of a {} table to be collected, which Sluice never does; give it every table as a {} table",
       relation_.dialect->name, relation_.dialect->name);
}

std::vector<Record> SqlSource::fetch(std::span<const uint64_t> /*rows*/, const Resources& /*resources*/) { return {}; }

const SqlSource* SqlSource::other_source(const Plan& plan, const Measure& measure) const {
  if (const auto* match = measure.as<Match>()) return &source_of(plan, match->other);
  return measure.is<Lookup>() ? &source_of(plan, measure.as<Lookup>()->other) : nullptr;
}

const SqlSource& SqlSource::source_of(const Plan& plan, const OtherTable& other) const {
  const SqlSource* source = plan.tables[other.position].table->sql();
  if (source == nullptr || source->connection_ != connection_)
    throw Untranslatable{"a key in a table of another source"};
  return *source;
}

Relation relation_of(const Dialect& dialect, std::string from, const ArrowSchema& schema) {
  const ArrowColumns all(schema);
  Relation relation{&dialect, std::move(from), all.columns()};
  for (size_t column = 0; column < relation.columns.size(); ++column) {
    const ArrowSchema* field = &schema;
    std::string sql;
    for (const int step : all.path(column)) {
      field = field->children[step];
      sql = step_into(dialect, sql, field->name != nullptr ? field->name : "");
    }
    const std::string_view cast = arrow_metadata(*field, "sluice.cast");
    if (!cast.empty()) sql = format("CAST({} AS {})", sql, cast);
    const Type& type = relation.columns[column].type;
    relation.access.push_back({sql, type.kind == Kind::Float, digits_of(*field, type.scale)});
    if (type.kind == Kind::Nested) add_elements(*field, {}, relation.access.back().elements);
  }
  return relation;
}

}  // namespace sluice
