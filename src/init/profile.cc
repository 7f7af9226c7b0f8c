#include "init/profile.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "init/assumed_header.h"
#include "init/null_words.h"
#include "init/personal.h"
#include "init/privacy.h"
#include "init/sample.h"

namespace sluice {
namespace {

/// Where one column's measures are in the plan.
struct Asked {
  struct Reading {
    Kind kind;
    size_t least;
    size_t greatest;
  };

  size_t missing;
  size_t distinct;
  size_t commonest;
  std::optional<size_t> without_email;
  /// The kinds that it may have, narrowest first.
  std::vector<Reading> readings;
};

/// `guessed` is from the first rows, so an untyped column may turn out to be of a wider kind.
std::vector<Kind> kinds_to_try(Kind guessed, bool untyped) {
  if (has_bytes(guessed)) return {};
  if (guessed == Kind::Missing) return untyped ? std::vector{kAnyNumber, Kind::Timestamp} : std::vector<Kind>();
  const bool is_widest = guessed == kAnyNumber || guessed == Kind::Timestamp || guessed == Kind::Boolean;
  if (!untyped || is_widest) return {guessed};
  return {guessed, guessed == Kind::Integer ? kAnyNumber : Kind::Timestamp};
}

bool may_hold_text(const ColumnProfile& profile) {
  const bool is_unseen = profile.untyped && profile.kind == Kind::Missing;
  return profile.kind == Kind::Text || profile.kind == Kind::Nested || is_unseen;
}

Asked ask(const TableProfile& table, const ColumnProfile& profile, Plan& plan) {
  const ExprPtr value = column(profile.name);
  const ExprPtr single = profile.may_be_nested ? convert(Op::Cast, value, Kind::Text) : value;
  Asked asked{
      table.plan_measure(plan, {Predicate{.holds = negation(is_missing(value)), .tally = call(Op::IsEmpty, {value})}}),
      table.plan_measure(plan, {Uniqueness{.keys = {value}, .nulls = Nulls::SkipAny}}),
      table.plan_measure(plan, aggregate_of(commonest_statistic(), value))};
  if (!profile.personal && may_hold_text(profile)) {
    asked.without_email = table.plan_measure(plan, {Predicate{negation(match(Op::Search, single, kEmailPattern))}});
  }
  for (const Kind kind : kinds_to_try(profile.kind, profile.untyped)) {
    const ExprPtr read = profile.untyped ? convert(Op::Read, single, kind) : value;
    asked.readings.push_back({kind, table.plan_measure(plan, aggregate_of(min_statistic(), read)),
                              table.plan_measure(plan, aggregate_of(max_statistic(), read))});
  }
  return asked;
}

void read_answers(const Asked& asked, const std::vector<Metric>& measured, ColumnProfile& profile) {
  profile.missing = measured[asked.missing].failed;
  profile.empty_strings = measured[asked.missing].tallied();
  profile.distinct = measured[asked.distinct].distinct();
  profile.repeats = measured[asked.distinct].clashes().duplicate_count;
  profile.commonest = measured[asked.commonest].figure().frequencies();
  profile.personal |= asked.without_email && measured[*asked.without_email].failed > 0;
  if (profile.untyped && profile.kind != Kind::Nested)
    profile.kind = profile.distinct == 0 ? Kind::Missing : Kind::Text;
  for (const auto& [kind, least, greatest] : asked.readings) {
    if (measured[least].unreadable > 0 || profile.distinct == 0) continue;
    profile.kind = kind == Kind::Float ? kAnyNumber : kind;
    profile.least = measured[least].figure().value();
    profile.greatest = measured[greatest].figure().value();
    return;
  }
}

void take_first_impression(const TableProfile& table, const std::vector<std::string>& texts, ColumnProfile& profile) {
  const Column& column = table.data->columns()[profile.position];
  const Kind stored = column.type.kind == Kind::Any && column.seen != Kind::Any ? column.seen : column.type.kind;
  profile.kind = stored;
  profile.untyped = column.type.kind == Kind::Cell || column.type.kind == Kind::Any;
  profile.may_be_nested = stored == Kind::Nested || stored == Kind::Any;
  if (profile.untyped && stored != Kind::Nested) profile.kind = guess_kind(texts, table.spec.options.locale);
  if (stored == Kind::Text && !is_moment(profile.kind)) profile.kind = Kind::Text;
  profile.code_like = std::ranges::all_of(
      texts, [](const std::string& text) { return text.size() <= 64 && text.find(' ') == std::string::npos; });
  for (size_t i = 1; i < texts.size(); ++i) {
    if (texts[i] != texts[i - 1]) profile.churn += 1.0 / static_cast<double>(texts.size());
  }
}

void find_columns_of_every_file(TableProfile& table) {
  std::unordered_map<std::string, size_t> files_with;
  for (const Table::Part& part : table.data->parts()) {
    std::unordered_set<std::string> names;
    for (const Column& column : part.source->columns()) names.insert(fold(column.name));
    for (const auto& [key, value] : part.partition) names.insert(fold(key));
    for (const std::string& name : names) ++files_with[name];
  }
  for (ColumnProfile& column : table.columns)
    column.in_every_file = files_with[fold(column.name)] == table.data->parts().size();
}

void measure_columns(TableProfile& table, const Sample& sample, const Resources& resources) {
  Plan plan{{{table.spec.name, table.data.get()}}};
  const size_t well_formed = plan.add({WellFormed{}});
  std::vector<Asked> asked;
  for (ColumnProfile& column : table.columns) {
    take_first_impression(table, sample.texts[column.position], column);
    asked.push_back(ask(table, column, plan));
  }
  const ScanMetrics metrics = measure_all(plan, resources);
  table.malformed = metrics.measures[well_formed].failed;
  table.rows = metrics.tables[0].rows - table.malformed;
  for (size_t i = 0; i < asked.size(); ++i) read_answers(asked[i], metrics.measures, table.columns[i]);
}

TableProfile profile_as_specified(TableSpec spec, bool header_is_stated, const Planning& planning) {
  TableProfile table{std::move(spec), header_is_stated};
  const Sample sample = open_with_needed_options(table, planning);
  require_related_headers(table);
  table.columns = columns_to_profile(table);
  declare_null_words(table, sample, planning.resources);
  table.make_binder(planning.now);
  measure_columns(table, sample, planning.resources);
  find_columns_of_every_file(table);
  spread_privacy(table);
  return table;
}

}  // namespace

void TableProfile::make_binder(const Value& now) {
  binder = std::make_unique<Binder>(data->columns(), spec.options, now);
}

std::unique_ptr<Table> TableProfile::data_of(const std::vector<size_t>& parts) const {
  std::vector<Table::Part> chosen;
  for (const size_t part : parts) chosen.push_back(data->parts()[part]);
  return data->with_parts(std::move(chosen));
}

size_t TableProfile::plan_measure(Plan& plan, Measure measure) const {
  bind_expressions(measure, *binder);
  // No two are alike, so there is no need to look for one to share.
  plan.measures.push_back(std::move(measure));
  return plan.measures.size() - 1;
}

ScanMetrics measure_all(const Plan& plan, const Resources& resources) {
  ScanMetrics metrics = execute(plan, resources);
  for (const Metric& measured : metrics.measures) {
    if (!measured.error.empty()) throw Error(measured.error);
  }
  return metrics;
}

TableProfile profile_table(TableSpec spec, bool header_is_stated, const Planning& planning) {
  TableProfile first = profile_as_specified(std::move(spec), header_is_stated, planning);
  // In a table of one column, an empty row is a missing value.
  if (first.columns.size() < 2 || first.data->empty_rows() == 0) return first;
  first.spec.options.skip_empty_rows = true;
  TableProfile again = profile_as_specified(first.spec, header_is_stated, planning);
  // What was adopted is not found a second time, but what was only suggested is.
  std::erase_if(first.setting_lines, [](const SettingLine& line) { return line.is_suggestion; });
  again.setting_lines.insert(again.setting_lines.begin(), first.setting_lines.begin(), first.setting_lines.end());
  again.setting_lines.push_back({"skip_empty_rows: true"});
  return again;
}

}  // namespace sluice
