// One of a suite's tables as embedded DuckDB is given it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "exec/query/column_survey.h"
#include "expr/evaluator.h"
#include "measure/execute.h"

namespace sluice {

class FedTable {
 public:
  /// It is given a batch, and those of its rows that are well formed and not set aside.
  using Consumer = std::function<void(unsigned worker, Evaluator& batch, std::span<const uint32_t> rows)>;

  /// `name` is the query's for it. The others must outlive it.
  FedTable(std::string name, const Plan::Input& input, const std::vector<QueryColumn>& columns, const Zone& zone);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<QueryColumn>& columns() const { return columns_; }
  /// After a survey.
  [[nodiscard]] uint64_t rows() const { return rows_.value(); }

  /// Empty until the column's type is known. It can then be shown, as text, but must not be used.
  [[nodiscard]] const std::optional<ColumnReading>& reading_of(size_t column) const { return readings_[column]; }
  [[nodiscard]] FedType type_of(size_t column) const { return readings_[column].value_or(ColumnReading{}).fed; }
  [[nodiscard]] const ExprPtr& value_of(size_t column) const;
  /// As a message names it.
  [[nodiscard]] std::string full_name(size_t column) const;

  /// Whether a word such as `NA` is missing in the column. In one of text it is not, until this says so.
  [[nodiscard]] bool takes_words_for_missing(size_t column) const;
  void take_words_for_missing(size_t column, bool missing) { words_missing_[column] = missing; }

  /// For a column of lists: their type, as DuckDB's from_json() is told it. Empty until it is known.
  [[nodiscard]] const std::string& structure_of(size_t column) const { return structures_[column]; }
  void set_structure(size_t column, std::string structure) { structures_[column] = std::move(structure); }

  /// Throws Error if its reading has a problem.
  void require_usable(size_t column) const;

  /// Finds the types of those columns that are wanted and have none yet. False if there is none such.
  bool survey(const std::function<bool(size_t column)>& is_wanted, const Resources& resources);
  /// Several threads may each scan at once. `consume` may evaluate only `values`.
  void scan(const std::vector<ExprPtr>& values, const Resources& resources, const Consumer& consume) const;

 private:
  std::string name_;
  const Plan::Input& input_;
  const std::vector<QueryColumn>& columns_;
  const Zone& zone_;
  Table table_;
  std::vector<std::optional<ColumnReading>> readings_;
  std::vector<bool> words_missing_;
  std::vector<std::string> structures_;
  std::optional<uint64_t> rows_;
};

}  // namespace sluice
