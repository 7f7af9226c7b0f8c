// The SQL executor: one query for a table's row rules and aggregates, one for each key, and a few example rows.
#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/sql_source.h"
#include "measure/exact_sum.h"
#include "value/number.h"

namespace sluice {
namespace {

uint64_t as_count(const Value& value) {
  return value.present() ? static_cast<uint64_t>(normalise(parse_number(to_text(value))).exact) : 0;
}

std::string count_where(const std::string& condition) {
  return condition.empty() ? "count(*)" : format("count(*) FILTER (WHERE {})", unbracketed(condition));
}

/// The positions of the columns that it reads in its own table, ascending.
std::vector<size_t> columns_of(const Measure& measure) {
  std::set<size_t> columns;
  for (const ExprPtr& expr : measure.expressions()) {
    walk(expr, [&](const Expr& node) {
      if (node.op == Op::Column) columns.insert(node.column);
    });
  }
  return {columns.begin(), columns.end()};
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
  void add(size_t position, Metric& out) {
    const Measure& measure = plan_.measures[position];
    const SqlSource* other = source_.other_source(plan_, measure);
    const Relation* looked_in =
        other != nullptr ? &others_.emplace_back(other->remaining(plan_, *measure.table_looked_in())) : nullptr;
    tasks_.push_back({position, measure, MeasureSql(measure, relation_, looked_in), source_.doubts(measure), out});
  }

  /// Returns the positions of the measures that it took.
  std::vector<size_t> run() {
    // Each task is read twice: first to learn which figures it asks for, and then with their values.
    Metric unused;
    rows();
    for (const Task& task : tasks_) {
      is_in_doubt(task);
      read_counts(task, unused);
    }
    fetch_figures();
    std::vector<size_t> taken;
    for (const Task& task : tasks_) {
      if (is_in_doubt(task)) continue;
      read_counts(task, task.out);
      if (task.measure.is<Uniqueness>()) count_clashes(task);
      if (task.measure.is<Lookup>())
        task.out.failed = as_count(rows_of({"count(*)"}, from_ + where(task.sql.failed)).at(0).fields[0].value);
      if (sums_floats(task.measure)) sum_floats(task);
      if (task.out.failed > 0) fetch_examples(task);
      taken.push_back(task.position);
    }
    return taken;
  }

  uint64_t rows() { return as_count(figure("count(*)")); }

 private:
  struct Task {
    size_t position;
    const Measure& measure;
    MeasureSql sql;
    std::vector<std::string> doubts;
    Metric& out;
  };

  /// PostgreSQL's limit is 1,664.
  static constexpr size_t kFiguresPerQuery = 1600;

  [[nodiscard]] std::vector<Record> rows_of(const std::vector<std::string>& items, const std::string& rest) const {
    return all_rows(source_.select(items, rest, resources_), resources_);
  }

  /// An aggregate of the main query. Equal ones are asked for once.
  Value figure(const std::string& sql) { return figures_[sql]; }

  void fetch_figures() {
    for (auto next = figures_.begin(); next != figures_.end();) {
      std::vector<std::string> items;
      for (; next != figures_.end() && items.size() < kFiguresPerQuery; ++next) items.push_back(next->first);
      const Record& totals = totals_.emplace_back(std::move(rows_of(items, from_).at(0)));
      for (size_t i = 0; i < items.size(); ++i) figures_[items[i]] = totals.fields.at(i).value;
    }
  }

  bool is_in_doubt(const Task& task) {
    uint64_t doubtful = 0;
    for (const std::string& doubt : task.doubts) doubtful += as_count(figure(count_where(doubt)));
    return doubtful > 0;
  }

  static bool sums(const Measure& measure) {
    return measure.is<Aggregate>() && *measure.as<Aggregate>()->statistic >= Statistic::Sum &&
           *measure.as<Aggregate>()->statistic <= Statistic::Stddev;
  }
  static bool sums_floats(const Measure& measure) { return sums(measure) && measure.value()->type.kind == Kind::Float; }

  void read_counts(const Task& task, Metric& out) {
    const MeasureSql& sql = task.sql;
    const auto count = [&](const std::string& condition) { return as_count(figure(count_where(condition))); };
    // Counting a row costs more than testing it, so this asks for the rows that are rare.
    const std::string unasserted = fill_in(sql.unreadable.empty() ? "(NOT $1)" : "($1 IS NOT TRUE)", {sql.asserted});
    out.missing = sql.asserted.empty() ? 0 : count(sql_and({unasserted, sql.selected}));
    out.asserted = count(sql.selected) - out.missing;
    if (!sql.failed.empty() && !task.measure.is<Lookup>()) out.failed = count(sql.failed);
    if (!sql.unreadable.empty()) out.unreadable = count(sql.unreadable);
    if (task.measure.is<Predicate>()) out.own = Tallied{sql.tallied.empty() ? 0 : count(sql.tallied)};
    if (task.measure.is<Aggregate>()) read_figure(task, out);
  }

  void read_figure(const Task& task, Metric& out) {
    const Statistic statistic = *task.measure.as<Aggregate>()->statistic;
    const uint64_t count = out.asserted - out.unreadable;
    const auto over = [&](std::string_view function, const std::string& value) {
      return format("{}({}){}", function, value,
                    task.sql.selected.empty() ? "" : format(" FILTER (WHERE {})", unbracketed(task.sql.selected)));
    };
    if (statistic == Statistic::Count) {
      out.own = Figure(Value::integer(count));
    } else if (const Type& type = task.measure.value()->type; statistic <= Statistic::Max) {
      const std::string value = is_text(type.kind) ? fill_in(dialect_.by_code_point, {task.sql.value}) : task.sql.value;
      const Value best = source_.after_transfer(
          figure(source_.for_transfer(over(statistic == Statistic::Min ? "min" : "max", value), type)), type);
      out.own = Figure(is_exact(best.kind) ? normalise(best) : best);
    } else if (type.kind != Kind::Float) {
      const std::string wide =
          type.kind == Kind::Integer ? fill_in(dialect_.as_wide, {task.sql.value}) : task.sql.value;
      ExactSum total(true);
      total.add_count(count, false);
      const auto add = [&](int degree, const std::string& term, int exponent) {
        const Value sum = figure(fill_in(dialect_.as_text, {over("sum", term)}));
        if (sum.missing() && count > 0) fail("a sum is too large for {}", dialect_.name);
        total.add_total(degree, exponent == 0 ? to_text(sum) : format("{}e{}", to_text(sum), exponent), 0);
      };
      add(1, wide, 0);
      if (statistic == Statistic::Stddev) {
        for (const SquareTerm& term : square_of(task, wide)) add(2, term.sql, term.exponent);
      }
      out.own = Figure(total.figure(statistic));
    }
  }

  [[nodiscard]] std::vector<SquareTerm> square_of(const Task& task, const std::string& value) const {
    const std::optional<Digits> digits = SqlPrinter(relation_).number(task.measure.value()).digits;
    // A sum has ten digits more than its terms.
    const bool fits = !digits || Digits{2 * digits->whole + 10, 2 * digits->scale}.fit();
    if (fits) return {{format("{0} * {0}", value), 0}};
    return square_terms(value, digits->scale);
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
    for (const Record& bin : rows_of(items, format("({}) AS {} GROUP BY e", rows, kAlias))) {
      const int exponent = static_cast<int>(bin.fields[0].value.exact);
      if (std::abs(exponent) == 9999) sum.add_infinity(exponent);
      sum.add_total(1, to_text(bin.fields[1].value), exponent);
      for (const auto& [field, shift] : {std::pair{2, 56}, {3, 29}, {4, 0}})
        sum.add_total(2, to_text(bin.fields[field].value), 2 * exponent + shift);
    }
    task.out.own = Figure(sum.figure(*task.measure.as<Aggregate>()->statistic));
  }

  void count_clashes(const Task& task) const {
    const std::string repeated = format("({}) AS {}", task.sql.repeated_keys(from_), kAlias);
    const Record totals = std::move(rows_of({"count(*)", "CAST(sum(copies) AS BIGINT)"}, repeated).at(0));
    const uint64_t values = as_count(totals.fields[0].value);
    const Clashes clashes{.duplicate_count = as_count(totals.fields[1].value) - values, .duplicated_values = values};
    task.out.failed = task.measure.as<Uniqueness>()->keep == Keep::None ? clashes.rows() : clashes.duplicate_count;
    task.out.own = clashes;
  }

  /// The rows of a few clashes that lose them, without ranking the whole table.
  [[nodiscard]] std::string losers(const Task& task, size_t limit) const {
    std::vector<std::string> names;
    std::vector<std::string> same;
    for (const std::string& key : task.sql.keys) {
      names.push_back(task.sql.key_name(names.size()));
      same.push_back(format("({} IS NOT DISTINCT FROM {})", key, names.back()));
    }
    return format(
        "(SELECT {0}.*, {1} AS {7}loses FROM {2} JOIN (SELECT {3} FROM ({4} LIMIT {5}) AS {0}) AS {7}keys ON {6}) AS "
        "{0} WHERE {7}loses",
        kAlias, task.sql.loses_clash(""), from_, join(names, ", "), task.sql.repeated_keys(from_), limit, sql_and(same),
        own_prefix(relation_));
  }

  /// Some columns of a few failing rows.
  [[nodiscard]] std::vector<Record> failing_rows(const Task& task, const std::vector<size_t>& columns,
                                                 const std::string& rows, size_t limit) const {
    std::vector<std::string> items;
    for (const size_t i : columns)
      items.push_back(source_.for_transfer(relation_.access[i].sql, relation_.columns[i].type));
    const std::string order =
        task.out.unreadable > 0 ? format(" ORDER BY coalesce({}, FALSE) DESC", task.sql.unreadable) : "";
    return rows_of(items, format("{}{} LIMIT {}", rows, order, limit));
  }

  void fetch_examples(const Task& task) {
    const size_t limit = std::min<uint64_t>(plan_.examples, task.out.failed);
    const bool clashes = task.measure.is<Uniqueness>();
    const std::string rows = clashes ? losers(task, limit) : from_ + where(task.sql.failed);
    std::vector<size_t> columns(relation_.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<Record> fetched;
    try {
      fetched = failing_rows(task, columns, rows, limit);
    } catch (const ValueError&) {
      // A column that the check does not read must not stop it.
      columns = columns_of(task.measure);
      if (!columns.empty()) fetched = failing_rows(task, columns, rows, limit);
    }
    std::map<std::string, int> copies;
    for (Record& stored : fetched) {
      std::erase_if(stored.fields, [](const Record::Field& field) { return field.child; });
      Record& example = task.out.examples.emplace_back();
      std::string content;
      for (size_t i = 0; i < columns.size(); ++i) {
        const Column& column = relation_.columns[columns[i]];
        example.add(column.name, source_.after_transfer(stored.fields.at(i).value, column.type), column.child);
        content += to_json(to_cell(example.fields.back().value)) + ",";
      }
      // Rows have no numbers here, so a row that fails several checks is known by what it holds.
      std::map<std::string, RowId>& ids = source_.example_ids_;
      const RowId next = row_id((size_t{1} << kPartBits) - 1, ids.size());
      example.id = ids.try_emplace(format("{}{}", content, ++copies[content]), next).first->second;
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
  /// By their SQL. Each is missing until it has been fetched, and its text lies in `totals_`.
  std::map<std::string, Value> figures_;
  std::vector<Record> totals_;
};

std::vector<size_t> SqlSource::measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) {
  // Only a stream can say which rows fail.
  if (!measures_exactly() || (plan.keeps_all_rows && streams())) return {};
  Measuring measuring(*this, plan, table, resources);
  std::vector<size_t> taken;
  for (size_t i = 0; i < plan.measures.size(); ++i) {
    if (plan.measures[i].table != table) continue;
    try {
      measuring.add(i, out.measures[i]);
    } catch (const Untranslatable& problem) {
      if (streams()) continue;
      out.measures[i].error = format("{} cannot run exactly on {}, so a check of {} did not run", problem.what,
                                     relation_.dialect->name, plan.tables[table].name);
      taken.push_back(i);
    }
  }
  try {
    std::ranges::copy(measuring.run(), std::back_inserter(taken));
  } catch (const ValueError&) {
    if (!streams()) throw;
    // What overflows in SQL, and so stops the query, fails only its own row in the native executor.
    for (size_t i = 0; i < plan.measures.size(); ++i) {
      if (plan.measures[i].table == table) out.measures[i] = {};
    }
    return {};
  }
  out.tables[table].rows = measuring.rows();
  return taken;
}

}  // namespace sluice
