// What the statistics that are read from an exact sum share.
#pragma once

#include "measure/exact_sum.h"
#include "measure/sql_values.h"
#include "measure/statistic_state.h"

namespace sluice {

/// `Read` gives the figure.
template <Value (ExactSum::*Read)() const, ExactSum::Squares WithSquares = ExactSum::Squares::Skipped>
class Summed {
 public:
  void add(const TakenValues& batch) { sum_.add(*batch.values, batch.take, batch.size); }
  void add(const Value& number) { sum_.add(number); }
  void merge(const Summed& other) { sum_.merge(other.sum_); }
  [[nodiscard]] Value finish() const { return (sum_.*Read)(); }

  static Answer<Figure> ask(SqlValues& values) {
    return [sum = values.sum(WithSquares)] { return Figure((sum().*Read)()); };
  }

 private:
  ExactSum sum_{WithSquares};
};

}  // namespace sluice
