#pragma once

#include <string>

#include "exec/sql/queried_table.h"
#include "measure/sql_values.h"

namespace sluice {

/// Puts a statistic's questions to a database. It, and all that it is given, must outlive its answers.
class AggregatedValues final : public SqlValues {
 public:
  /// `count` says how many of the selected values are present and readable.
  AggregatedValues(const QueriedTable& table, SharedQuery& query, const Aggregate& aggregate, const MeasureSql& measure,
                   Answer<uint64_t> count);

  [[nodiscard]] const std::string& sql() const override { return measure_.value; }
  Answer<uint64_t> count() override { return count_; }
  Answer<uint64_t> count_where(const std::string& condition) override;
  Answer<Figure> pick(std::string_view function) override;
  Answer<ExactSum> sum(ExactSum::Squares squares) override;
  Answer<Figure> next_to_quantile(Neighbour neighbour) override;
  [[nodiscard]] uint32_t quantile() const override { return quantile_; }

 private:
  /// An aggregate function of the selected rows.
  [[nodiscard]] std::string over_selected(std::string_view function, const std::string& value) const;
  /// The sum of `term`, times a power of ten, as a decimal.
  Answer<std::string> total(const std::string& term, int exponent);
  [[nodiscard]] std::vector<SquareTerm> square_of(const std::string& value) const;
  Answer<ExactSum> sum_floats(ExactSum::Squares squares);
  /// A query for the values that are present, as `x`, with the group's columns.
  [[nodiscard]] std::string present_values(const std::string& value) const;
  /// For one of the operand's values, which was asked for by QueriedTable::for_transfer.
  [[nodiscard]] Answer<Figure> as_figure(Answer<Value> sent) const;

  const QueriedTable& table_;
  SharedQuery& query_;
  ExprPtr operand_;
  uint32_t quantile_;
  const MeasureSql& measure_;
  Answer<uint64_t> count_;
};

}  // namespace sluice
