#include "plan/bind_query.h"

#include <algorithm>
#include <map>
#include <set>

#include "expr/typing.h"
#include "expr/word_reading.h"
#include "measure/query_terms.h"

namespace sluice {
namespace {

/// `--mask` is given to every table, and masks only those that have the field.
bool has_mask(const PlannedTable& table) {
  return std::ranges::any_of(table.data->columns(), [&](const Column& each) { return table.masks.touches(each.name); });
}

bool reads_masked_table(const PlannedSuite& suite, const Query& query) {
  return std::ranges::any_of(query.tables, [&](const OtherTable& table) {
    return has_mask(suite.tables[table_named(suite.tables, table.name)]);
  });
}

bool may_compare_whole_rows(const QueryText& text) {
  const auto has_word = [&](const char* word) { return text.names.contains(word); };
  return has_word("natural") ||
         (text.has_star && std::ranges::any_of(std::array{"distinct", "union", "except", "intersect"}, has_word));
}

QueryColumn bind_column(Binder& binder, const std::string& name, const QueryText& text) {
  const ExprPtr value = column(name);
  binder.begin_check({});
  QueryColumn bound{.name = name,
                    .words_as_missing = binder.bind(with_words(value, WordReading::Absent)),
                    .is_named = text.names.contains(fold(name))};
  // As in any check, a null word that the query spells out may be a value.
  const Kind kind = kind_of(bound.words_as_missing);
  if (bound.is_named && (is_text(kind) || kind == Kind::Any) && !text.texts.empty())
    binder.begin_check({is_in(value, {text.texts.begin(), text.texts.end()})});
  bound.words_as_text = binder.bind(value);
  return bound;
}

std::vector<QueryColumn> bind_columns(const PlannedTable& table, const QueryText& text) {
  std::set<std::string> declared;
  for (const auto& [field, kind] : table.spec.options.types) declared.insert(fold(field));
  std::map<std::string, int> copies;
  for (const Column& each : table.data->columns()) copies[fold(each.name)] += each.child ? 0 : 1;

  std::vector<QueryColumn> columns;
  for (const Column& each : table.data->columns()) {
    const std::string folded = fold(each.name);
    const bool is_named = text.names.contains(folded);
    if (each.child && (!is_named || copies[folded] > 0)) continue;
    if (copies[folded] > 1) {
      if (!is_named && !may_compare_whole_rows(text)) continue;
      fail("{} has several columns named {}, which a query cannot tell apart", table.spec.name, quote(each.name));
    }
    columns.push_back(bind_column(*table.binder, each.name, text));
    columns.back().is_declared = declared.contains(folded);
  }
  return columns;
}

}  // namespace

void bind_query(const PlannedSuite& suite, size_t own_table, Query& query) {
  auto terms = std::make_shared<QueryTerms>(*query.terms);
  for (OtherTable& table : query.tables) {
    table.position = table_named(suite.tables, table.name);
    terms->columns.push_back(bind_columns(suite.tables[table.position], terms->text));
  }
  terms->now = suite.now;
  terms->zone = suite.tables[own_table].spec.options.locale.zone;
  terms->shows_counts_only = reads_masked_table(suite, query);
  terms->rows_shown = terms->shows_counts_only ? 0 : suite.max_source_records;
  query.terms = std::move(terms);
}

}  // namespace sluice
