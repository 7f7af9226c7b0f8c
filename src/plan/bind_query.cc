#include "plan/bind_query.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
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
                    .name_in_query = text.quoted_names.contains(lower(name)) ? name : compose(trim_unicode(name)),
                    .words_as_missing = binder.bind(with_words(value, WordReading::Absent)),
                    .is_named = text.names.contains(fold(name))};
  // As in any check, a null word that the query spells out may be a value.
  const Kind kind = kind_of(bound.words_as_missing);
  if (bound.is_named && (is_text(kind) || kind == Kind::Any) && !text.texts.empty())
    binder.begin_check({is_in(value, {text.texts.begin(), text.texts.end()})});
  bound.words_as_text = binder.bind(value);
  return bound;
}

/// For QueryColumn::changed_by.
std::string options_that_change(const Column& stored, const QueryColumn& column, const ReadOptions& options) {
  const bool is_open = stored.type.kind == Kind::Any;
  const Kind held = is_open ? stored.seen : stored.type.kind;
  const Expr& value = *column.words_as_missing;
  const bool is_called_text = column.is_declared && is_text(value.type.kind) && is_text(held);
  if (value.op != Op::Column && !is_called_text) return column.is_declared ? "`types`" : "`timezone`";
  // SQLite's times are text.
  const bool has_spelled_times = is_open && is_moment(held);
  if (has_spelled_times && held == Kind::Timestamp && !options.locale.zone.is_utc()) return "`timezone`";
  if (has_spelled_times && !options.locale.date_format.empty()) return "`date_format`";
  if (!is_text(held) && held != Kind::Any) return "";
  bool has_rules = false;
  walk(column.words_as_missing, [&](const Expr& node) { has_rules |= node.cell_rules != nullptr; });
  if (has_rules) return options.trim ? "`trim`" : "`null_values`";
  if (is_called_text) return "";
  if (!options.locale.date_format.empty()) return "`date_format`";
  return options.locale.plain_numbers() ? "" : "`decimal` and `thousands`";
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
    columns.back().changed_by = options_that_change(each, columns.back(), table.spec.options);
  }
  return columns;
}

/// SQL looks in the outer query for a name that a subquery's tables lack, so `id NOT IN (SELECT id FROM u)` would hold
/// nowhere if `u` had lost its `id`.
void refuse_borrowed_names(const QueryTerms& terms, const Query& query, const QueryText::Subquery& subquery) {
  if (subquery.has_other_sources || subquery.tables.empty()) return;
  std::set<std::string> own;
  std::set<std::string> all;
  for (size_t table = 0; table < terms.columns.size(); ++table) {
    for (const QueryColumn& each : terms.columns[table]) {
      all.insert(fold(each.name));
      if (subquery.tables.contains(table)) own.insert(fold(each.name));
    }
  }
  for (const QueryText::Names* part : {&subquery.selected, &subquery.everywhere}) {
    const auto borrowed = std::ranges::find_if(part->bare, [&](const std::string& name) { return all.contains(name); });
    if (borrowed == part->bare.end()) continue;
    if (std::ranges::any_of(part->all, [&](const std::string& name) { return own.contains(name); })) continue;
    fail(
        "{} has no column named {}, so a subquery would take the outer table's; write that table's name before it "
        "if that is meant, or set `skip_rows` if a title stands above the header",
        query.tables[*subquery.tables.begin()].name, quote(*borrowed));
  }
}

}  // namespace

void bind_query(const PlannedSuite& suite, size_t own_table, Query& query) {
  auto terms = std::make_shared<QueryTerms>(*query.terms);
  for (OtherTable& table : query.tables) {
    table.position = table_named(suite.tables, table.name);
    terms->columns.push_back(bind_columns(suite.tables[table.position], terms->text));
  }
  for (const QueryText::Subquery& subquery : terms->text.subqueries) refuse_borrowed_names(*terms, query, subquery);
  terms->now = suite.now;
  terms->zone = suite.tables[own_table].spec.options.locale.zone;
  terms->shows_counts_only = reads_masked_table(suite, query);
  terms->rows_shown = terms->shows_counts_only ? 0 : suite.max_source_records;
  query.terms = std::move(terms);
}

}  // namespace sluice
