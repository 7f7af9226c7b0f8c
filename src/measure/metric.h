// What an executor answers to a measure.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "measure/bad_values.h"
#include "measure/figure.h"
#include "measure/measure.h"
#include "table/kept_rows.h"
#include "table/source.h"

namespace sluice {

struct Differences;
struct GroupOutcome;
struct Neighbours;
struct QueryRows;

/// The rows where Predicate::tally is true.
struct Tallied {
  uint64_t rows = 0;
};

/// For the keys `a a a b b c`, `duplicate_count` is 3 and `duplicated_values` is 2.
struct Clashes {
  uint64_t duplicate_count = 0;
  uint64_t duplicated_values = 0;
  /// The rows that fail as Uniqueness::taken, which are in neither of those.
  uint64_t taken = 0;

  [[nodiscard]] uint64_t rows() const { return duplicate_count + duplicated_values; }
  /// The rows that fail.
  [[nodiscard]] uint64_t losers(Keep keep) const { return keep == Keep::None ? rows() : duplicate_count; }
};

struct Metric {
  uint64_t asserted = 0;
  uint64_t failed = 0;
  /// Selected by the filter, but not asserted.
  uint64_t missing = 0;
  /// Among the failed.
  uint64_t unreadable = 0;

  /// What only its kind of measure has: Tallied for a Predicate, Clashes for a Uniqueness, a Figure for an Aggregate,
  /// Neighbours for a Sequence, Differences for a Match and QueryRows for a Query.
  std::variant<std::monostate, Tallied, Clashes, Figure, std::shared_ptr<const Neighbours>,
               std::shared_ptr<const Differences>, std::shared_ptr<const QueryRows>>
      own;

  /// For a measure with a Grouping. The counts are then those of all groups, and an Aggregate has no Figure.
  std::shared_ptr<const GroupOutcome> groups;

  KeptRows failed_rows{0};
  std::optional<RowId> first_unreadable;
  /// Set instead of `failed_rows` by a database, whose rows have no order. Equal rows have equal ids.
  std::vector<Record> examples;
  /// `failed`, by the table's part. It may stop short of the last. A database leaves it empty.
  std::vector<uint64_t> failed_by_part;
  /// For one of Plan::counts_bad_values, unless its failing rows have very many. A database is asked afterwards.
  BadValues bad_values;
  /// How often each of Sluice's own null words was met, by column and word.
  std::map<std::pair<std::string, std::string>, uint64_t> null_words;
  /// Why it could not be taken. Nothing else in it then means anything.
  std::string error;

  /// The rows that the filter selects.
  [[nodiscard]] uint64_t selected() const { return asserted + missing; }
  /// The asserted rows that could be read.
  [[nodiscard]] uint64_t readable() const { return asserted - unreadable; }

  /// A copy of its counts and `own`, with nothing about its rows.
  [[nodiscard]] Metric figures() const { return {asserted, failed, missing, unreadable, own}; }

  // Each of these throws if the measure was of another kind, or was not taken.
  [[nodiscard]] uint64_t tallied() const { return std::get<Tallied>(own).rows; }
  [[nodiscard]] const Clashes& clashes() const { return std::get<Clashes>(own); }
  [[nodiscard]] uint64_t distinct() const { return readable() - clashes().duplicate_count; }
  [[nodiscard]] const Figure& figure() const { return std::get<Figure>(own); }
};

}  // namespace sluice
