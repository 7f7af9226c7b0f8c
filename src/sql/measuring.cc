// The SQL executor: one query for a table's row rules and aggregates, one for each key, and a few example rows.
#include <algorithm>
#include <deque>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "engine/exact_sum.h"
#include "sql/sql_source.h"
#include "value/number.h"

namespace sluice {
namespace {

uint64_t as_count(const Value& value) {
  return value.present() ? static_cast<uint64_t>(normalise(parse_number(to_text(value))).exact) : 0;
}

std::string count_where(const std::string& condition) {
  return condition.empty() ? "count(*)" : format("count(*) FILTER (WHERE {})", unbracketed(condition));
}

}  // namespace

class SqlSource::Measuring {
 public:
  Measuring(SqlSource& source, const Plan& plan, size_t table, const Resources& resources)
      : source_(source),
        plan_(plan),
        resources_(resources),
        relation_(source.remaining(plan, table)),
        dialect_(*relation_.dialect),
        from_(format("{} AS {}", relation_.from, kAlias)) {}

  /// Throws Untranslatable.
  void add(const Measure& measure, Measured& out) {
    const SqlSource* other = source_.other_source(plan_, measure);
    const Relation* looked_in =
        other != nullptr ? &others_.emplace_back(other->remaining(plan_, measure.lookup_table)) : nullptr;
    tasks_.push_back({measure, MeasureSql(measure, relation_, looked_in), out});
  }

  /// Returns the number of rows.
  uint64_t run() {
    // Each task is read twice: first to learn which figures it asks for, and then with their values.
    Measured unused;
    figure("count(*)");
    for (const Task& task : tasks_) read_counts(task, unused);
    totals_ = std::move(rows_of(format("SELECT {} FROM {}", select_list(figures_), from_)).at(0));
    for (const Task& task : tasks_) {
      read_counts(task, task.out);
      if (task.measure.type == Measure::Type::Uniqueness) count_clashes(task);
      if (task.measure.type == Measure::Type::Lookup)
        task.out.failed =
            as_count(rows_of(format("SELECT count(*) FROM {}{}", from_, where(task.sql.failed))).at(0).fields[0].value);
      if (sums_floats(task.measure)) sum_floats(task);
      if (task.out.failed > 0) fetch_examples(task);
    }
    return as_count(figure("count(*)"));
  }

 private:
  struct Task {
    const Measure& measure;
    MeasureSql sql;
    Measured& out;
  };

  static std::string select_list(const std::vector<std::string>& items) {
    std::vector<std::string> named;
    for (const std::string& item : items) named.push_back(format("{} AS c{}", item, named.size() + 1));
    return join(named, ", ");
  }

  [[nodiscard]] std::vector<Record> rows_of(const std::string& sql) const {
    return all_rows(source_.connection_->query(sql, resources_), resources_);
  }

  /// An aggregate of the main query. Equal ones are asked for once.
  Value figure(const std::string& sql) {
    const size_t position = std::ranges::find(figures_, sql) - figures_.begin();
    if (position == figures_.size()) figures_.push_back(sql);
    return totals_ ? totals_->fields.at(position).value : Value{};
  }

  static bool sums(const Measure& measure) {
    return measure.type == Measure::Type::Aggregate && measure.statistic >= Statistic::Sum &&
           measure.statistic <= Statistic::Stddev;
  }
  static bool sums_floats(const Measure& measure) { return sums(measure) && measure.value->type.kind == Kind::Float; }

  void read_counts(const Task& task, Measured& out) {
    const MeasureSql& sql = task.sql;
    const auto count = [&](const std::string& condition) { return as_count(figure(count_where(condition))); };
    // Counting a row costs more than testing it, so this asks for the rows that are rare.
    const std::string unasserted = fill_in(sql.unreadable.empty() ? "(NOT $1)" : "($1 IS NOT TRUE)", {sql.asserted});
    out.missing = sql.asserted.empty() ? 0 : count(sql_and({unasserted, sql.selected}));
    out.asserted = count(sql.selected) - out.missing;
    if (!sql.failed.empty() && task.measure.type != Measure::Type::Lookup) out.failed = count(sql.failed);
    if (!sql.unreadable.empty()) out.unreadable = count(sql.unreadable);
    if (!sql.tallied.empty()) out.tally = count(sql.tallied);
    if (task.measure.type == Measure::Type::Aggregate) read_figure(task, out);
  }

  void read_figure(const Task& task, Measured& out) {
    const Statistic statistic = task.measure.statistic;
    const uint64_t count = out.asserted - out.unreadable;
    const auto over = [&](std::string_view function, const std::string& value) {
      return format("{}({}){}", function, value,
                    task.sql.selected.empty() ? "" : format(" FILTER (WHERE {})", unbracketed(task.sql.selected)));
    };
    if (statistic == Statistic::Count) {
      out.figure = Value::integer(count);
    } else if (const Type& type = task.measure.value->type; statistic <= Statistic::Max) {
      const std::string value = is_text(type.kind) ? fill_in(dialect_.by_code_point, {task.sql.value}) : task.sql.value;
      out.figure = source_.after_transfer(
          figure(source_.for_transfer(over(statistic == Statistic::Min ? "min" : "max", value), type)), type);
      if (is_exact(out.figure.kind)) out.figure = normalise(out.figure);
      if (has_bytes(out.figure.kind)) out.figure_text = out.figure.text();
    } else if (type.kind != Kind::Float) {
      const std::string wide =
          type.kind == Kind::Integer ? fill_in(dialect_.as_wide, {task.sql.value}) : task.sql.value;
      ExactSum total(true);
      total.add_count(count, false);
      for (int degree = 1; degree <= (statistic == Statistic::Stddev ? 2 : 1); ++degree) {
        const Value sum =
            figure(fill_in(dialect_.as_text, {over("sum", degree == 1 ? wide : format("{0} * {0}", wide))}));
        if (sum.missing() && count > 0) fail("a sum is too large for {}", dialect_.name);
        total.add_total(degree, to_text(sum), 0);
      }
      out.figure = total.figure(statistic);
    }
  }

  /// A database adds floats in whatever order it meets them. So each is split into a power of two and a whole number,
  /// and those are summed exactly.
  void sum_floats(const Task& task) const {
    const auto wide = [&](std::string_view value) { return fill_in(dialect_.as_wide, {std::string(value)}); };
    const auto total = [&](const std::string& value) { return fill_in(dialect_.as_text, {format("sum({})", value)}); };
    const std::string infinity = fill_in(dialect_.as_double, {"'Infinity'"});
    std::string rows = format("SELECT {} AS x FROM {}{}", fill_in(dialect_.as_double, {task.sql.value}), from_,
                              where(task.sql.selected));
    rows = format(
        "SELECT x, CASE WHEN x = {0} THEN 9999 WHEN x = -{0} THEN -9999 ELSE greatest(CAST(floor(ln(abs(x)) / ln(2)) "
        "AS INTEGER) - 54, -1074) END AS e FROM ({1}) AS {2} WHERE x <> 0",
        infinity, rows, kAlias);
    rows = format(
        "SELECT e, CASE WHEN abs(e) < 9999 THEN CAST(x / power({}, e) AS BIGINT) ELSE 0 END AS m FROM ({}) AS {}",
        fill_in(dialect_.as_double, {"2"}), rows, kAlias);
    // The square of m = high + low is summed in three parts, each of which fits in 38 digits.
    rows = format("SELECT e, m, m % 268435456 AS low, CAST({} / 268435456 AS BIGINT) AS high FROM ({}) AS {}",
                  fill_in(dialect_.as_double, {"(m - m % 268435456)"}), rows, kAlias);
    const std::vector<std::string> items = {"e", total(wide("m")), total(wide("high * high")),
                                            total(wide("high * low")), total(wide("low * low"))};
    ExactSum sum(true);
    sum.add_count(task.out.asserted - task.out.unreadable, true);
    for (const Record& bin :
         rows_of(format("SELECT {} FROM ({}) AS {} GROUP BY e", select_list(items), rows, kAlias))) {
      const int exponent = static_cast<int>(bin.fields[0].value.exact);
      if (std::abs(exponent) == 9999) sum.add_infinity(exponent);
      sum.add_total(1, to_text(bin.fields[1].value), exponent);
      for (const auto& [field, shift] : {std::pair{2, 56}, {3, 29}, {4, 0}})
        sum.add_total(2, to_text(bin.fields[field].value), 2 * exponent + shift);
    }
    task.out.figure = sum.figure(task.measure.statistic);
  }

  void count_clashes(const Task& task) const {
    const Record totals =
        std::move(rows_of(format("SELECT count(*) AS c1, CAST(sum(copies) AS BIGINT) AS c2 FROM ({}) AS {}",
                                 task.sql.repeated_keys(from_), kAlias))
                      .at(0));
    Measured& out = task.out;
    out.duplicated_values = as_count(totals.fields[0].value);
    out.duplicate_count = as_count(totals.fields[1].value) - out.duplicated_values;
    out.failed = out.duplicate_count + (task.measure.keep == Keep::None ? out.duplicated_values : 0);
  }

  /// The rows of a few clashes that lose them, without ranking the whole table.
  [[nodiscard]] std::string losers(const Task& task, size_t limit) const {
    std::vector<std::string> same;
    for (const std::string& key : task.sql.keys)
      same.push_back(format("({} IS NOT DISTINCT FROM sluice_key{})", key, same.size() + 1));
    return format(
        "(SELECT {0}.*, {1} AS sluice_loses FROM {2} JOIN (SELECT {3} FROM ({4} LIMIT {5}) AS {0}) AS sluice_keys ON "
        "{6}) AS {0} WHERE sluice_loses",
        kAlias, task.sql.loses_clash(""), from_, key_names(same.size()), task.sql.repeated_keys(from_), limit,
        sql_and(same));
  }

  static std::string key_names(size_t count) {
    std::vector<std::string> names;
    while (names.size() < count) names.push_back(format("sluice_key{}", names.size() + 1));
    return join(names, ", ");
  }

  void fetch_examples(const Task& task) {
    const size_t limit = std::min<uint64_t>(plan_.examples, task.out.failed);
    std::vector<std::string> items;
    for (size_t i = 0; i < relation_.columns.size(); ++i)
      items.push_back(source_.for_transfer(relation_.access[i].sql, relation_.columns[i].type));
    const std::string rows =
        task.measure.type == Measure::Type::Uniqueness ? losers(task, limit) : from_ + where(task.sql.failed);
    const std::string order =
        task.out.unreadable > 0 ? format(" ORDER BY coalesce({}, FALSE) DESC", task.sql.unreadable) : "";
    std::map<std::string, int> copies;
    for (Record& stored : rows_of(format("SELECT {} FROM {}{} LIMIT {}", select_list(items), rows, order, limit))) {
      std::erase_if(stored.fields, [](const Record::Field& field) { return field.child; });
      Record& example = task.out.examples.emplace_back();
      std::string content;
      for (size_t i = 0; i < relation_.columns.size(); ++i) {
        const Column& column = relation_.columns[i];
        example.add(column.name, source_.after_transfer(stored.fields.at(i).value, column.type), column.child);
        content += to_json(to_cell(example.fields.back().value)) + ",";
      }
      // Rows have no numbers here, so a row that fails several checks is known by what it holds.
      example.id = ids_.try_emplace(format("{}{}", content, ++copies[content]),
                                    row_id((size_t{1} << kPartBits) - 1, ids_.size()))
                       .first->second;
    }
    if (task.out.unreadable > 0 && !task.out.examples.empty()) task.out.first_unreadable = task.out.examples[0].id;
  }

  SqlSource& source_;
  const Plan& plan_;
  const Resources& resources_;
  Relation relation_;
  const Dialect& dialect_;
  std::string from_;
  std::deque<Relation> others_;
  std::deque<Task> tasks_;
  std::vector<std::string> figures_;
  std::optional<Record> totals_;
  /// They start past any row that a stream of this table could have.
  std::map<std::string, RowId> ids_;
};

std::vector<size_t> SqlSource::measure(const Plan& plan, size_t table, Measurements& out, const Resources& resources) {
  // Only a stream can say which rows fail.
  if (!measures_exactly() || (plan.keeps_all_rows && streams())) return {};
  Measuring measuring(*this, plan, table, resources);
  std::vector<size_t> taken;
  for (size_t i = 0; i < plan.measures.size(); ++i) {
    if (plan.measures[i].table != table) continue;
    try {
      measuring.add(plan.measures[i], out.measures[i]);
    } catch (const Untranslatable& problem) {
      if (streams()) continue;
      out.measures[i].error = format("{} cannot run exactly on {}, so a check of {} did not run", problem.what,
                                     relation_.dialect->name, plan.tables[table].name);
    }
    taken.push_back(i);
  }
  out.tables[table].rows = measuring.run();
  return taken;
}

}  // namespace sluice
