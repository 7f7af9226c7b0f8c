// What a rule is. Each has one file in this folder and one line in catalogue.def.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "measure/measure.h"
#include "measure/metric.h"
#include "suite/rules/arguments.h"
#include "suite/rules/cadence.h"
#include "suite/rules/extent.h"
#include "suite/rules/parameter.h"
#include "suite/rules/passing.h"
#include "suite/rules/watch.h"
#include "value/convert.h"

namespace sluice {

class Table;

/// What a rule about the whole table is given to judge.
struct Facts {
  /// For each of Claim::measures, and then for each of Claim::further_measures if those were taken.
  std::vector<const Metric*> metrics;
  const Table& table;
  const ReadOptions& options;
  /// The run's present, or the end of the batch's period if that is earlier.
  Value now;
  /// With Claim::needs_history: the first figure in recent passing scans.
  std::vector<uint64_t> baseline;
  /// Whether the figures come from a masked field.
  bool masked = false;
  /// The name of the scan's batch, if that is expected and is not there.
  std::string absent_batch;

  [[nodiscard]] Value figure(size_t measure = 0) const { return metrics[measure]->figure().value(); }
  /// A figure for a message.
  [[nodiscard]] std::string show(const Value& figure) const { return masked ? "<masked>" : to_cell(figure).text; }
};

/// What a rule about the whole table is given of one group. There may be millions, so nothing here is a copy.
struct GroupFacts {
  /// For each of Claim::measures, and then for each of Claim::further_measures.
  std::span<const Metric> metrics;
  const Locale& locale;
  Value now;

  [[nodiscard]] Value figure(size_t measure = 0) const { return metrics[measure].figure().value(); }
};

/// The figure that a rule about the whole table reports.
struct Observed {
  enum class Origin : uint8_t {
    Values,  ///< It is one of the field's values, or is computed from them.
    Count,   ///< It counts rows, values or columns.
    Share,   ///< It is one count divided by another.
  };

  Value value;
  Origin origin = Origin::Values;

  static Observed count(uint64_t number) { return {Value::integer(number), Origin::Count}; }

  /// Whether a mask on the field must hide it.
  [[nodiscard]] bool reveals_values() const { return origin == Origin::Values; }
  /// What the history may keep of it.
  [[nodiscard]] std::optional<uint64_t> as_count() const {
    if (origin != Origin::Count) return std::nullopt;
    return static_cast<uint64_t>(value.exact);
  }
  [[nodiscard]] Extent extent(Side side) const {
    if (!value.present()) return {.kind = extents::kNoFigure};
    return {.kind = origin == Origin::Share ? extents::kShare : extents::kFigure,
            .figure = to_text(value),
            .lower_is_worse = side == Side::Below};
  }
};

struct Judgement {
  static Judgement passed(const Observed& observed) {
    return {.holds = true, .observed = observed, .extent = observed.extent(Side::Above)};
  }
  /// `side` is where the figure lies from what would pass.
  static Judgement failed(const Observed& observed, Side side, std::string why) {
    return {.holds = false, .failure = std::move(why), .observed = observed, .extent = observed.extent(side)};
  }

  /// The same, saying which figures would pass.
  [[nodiscard]] Judgement against(const Passing& figures) && {
    passing = figures;
    return std::move(*this);
  }

  /// Whether the assertion holds.
  bool holds = false;
  /// Why it does not.
  std::string failure;
  Observed observed;
  /// Of figures like the observed one. A mask that hides that hides these too.
  Passing passing;
  /// What a waiver is held to. It is the observed figure, unless the rule has a better measure of its failure.
  std::optional<Extent> extent;
  /// What to say in place of `failure` where no cell may be quoted, if that may quote some.
  std::string failure_without_cells;
  /// Why part of it could not be judged yet. The check is then `warned`.
  std::string caveat;
  /// What else the user should know.
  std::string note;
  /// The fields that it found not to be there, which is why other checks on them cannot run.
  std::vector<std::string> absent_fields;
  /// The other table's figure, if it compares two.
  std::optional<Value> expected;
  /// For a rule that finds rows at fault though it asserts none: how many, and its other counts.
  std::optional<uint64_t> failed_rows;
  std::vector<std::pair<std::string, uint64_t>> counts;
};

/// What a rule that counts rows reports besides those asserted and those that fail.
struct OwnCounts {
  std::vector<std::pair<std::string, uint64_t>> counts;
  std::vector<std::string> notes;
};

/// What one check asserts.
struct Claim {
  /// In the suite's order and spelling.
  std::vector<std::string> fields;
  /// A rule that counts rows has exactly one.
  std::vector<Measure> measures;

  // For a rule that counts rows:
  /// `a has no value`. A Shape Anomaly adds the counts, and then `message_end`.
  std::string message;
  std::string message_end;
  /// The stretches of `message` that repeat the check's own values, in order. A mask on the field hides them.
  struct Quoted {
    std::string text;
    bool is_expression = false;
  };
  std::vector<Quoted> quoted;
  /// For each field, true where it is one of those at fault. If empty, all are.
  std::vector<ExprPtr> at_fault;
  /// A sentence about a failing row's value of the first field, or nothing. It must not repeat the value.
  std::function<std::string(const Value&)> remark;
  /// If set, its counts stand in place of `missing_rows`.
  std::function<OwnCounts(const Metric&, Kind first_field)> own_counts;

  // For a rule about the whole table:
  std::function<Judgement(const Facts&)> judge;
  /// For a rule that takes `group_by`: how far a group lies from passing, or nothing where `judge` would pass it.
  std::function<std::optional<double>(const GroupFacts&)> distance;
  bool needs_history = false;
  /// Set by a rule that states the fewest rows that it may count.
  std::optional<uint64_t> fewest_rows;
  /// What costs a second scan, and is measured only if the first figures call for it.
  std::vector<Measure> further_measures;
  std::function<bool(const Facts&)> needs_further_measures;
  /// Whether it is about the columns themselves. Its `fields` are then those that it expects, and may be absent.
  bool is_about_columns = false;
  /// If set, it gives `measures` once the table's columns are known.
  std::function<std::vector<Measure>(const std::vector<Column>&)> measures_for;

  /// The fields that make its groups, if its first measure has a Grouping.
  std::vector<std::string> group_by;

  // For rules about a series of batches:
  /// Whether its key must also be one that no other batch has.
  bool is_across_batches = false;
  std::optional<Cadence> cadence;
  /// Set by a monitor, which is judged by that and has no `judge`.
  std::optional<Watch> watch;
};

struct Rule {
  enum class Scope {
    Row,  ///< Counts rows, and yields Record Anomalies.
    Key,  ///< Counts rows, and yields only Shape Anomalies.
    Table,
  };

  /// A check that fails on the given CSV with the given Shape message. A test runs each.
  struct Example {
    std::string_view check;
    std::string_view csv;
    std::string_view message;
    /// The table `other`, if the check needs one.
    std::string_view other_csv = {};
    /// The table's `batch`, if the check needs one.
    std::string_view batch = {};
  };

  std::string_view name;
  Scope scope;
  std::string_view summary;
  std::string_view explanation;
  /// If the first is required and no other is, it is the short form.
  std::vector<Parameter> parameters;
  Example example;
  Claim (*build)(const Arguments&);
  /// Whether it can hold in each group. Its scope's keys then include `group_by` and `groups_from`.
  bool takes_groups = true;

  [[nodiscard]] bool has_short_form() const;
  /// Its own parameters, and then the keys that any check of its scope takes.
  [[nodiscard]] std::vector<Parameter> all_parameters() const;
};

/// In the order of the manual.
const std::vector<Rule>& all_rules();
/// Throws Error, with the nearest name, if there is none.
const Rule& find_rule(std::string_view name);

inline const Parameter kField = {"field", Parameter::Type::Field, Parameter::Required, "The column to check."};
inline const Parameter kFields = {"fields", Parameter::Type::Fields, Parameter::Required,
                                  "One column, or a list of columns."};

/// The claim that `passes` is true in each row where it is not null.
inline Claim each_row(std::vector<std::string> fields, ExprPtr passes, std::string message) {
  return {std::move(fields), {{Predicate{std::move(passes)}}}, std::move(message)};
}

}  // namespace sluice
