#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "value/value.h"

namespace sluice {

/// So many of so many rows. It is kept as two counts, since a third has no exact decimal.
struct Ratio {
  uint64_t part = 0;
  uint64_t whole = 0;
};

/// What a statistic comes to. Unlike a Value, it owns its text.
class Figure {
 public:
  /// Each value with its count, commonest first.
  using Frequencies = std::vector<std::pair<std::string, uint64_t>>;

  Figure() = default;
  explicit Figure(const Value& value) : value_(value), text_(has_bytes(value.kind) ? value.text() : "") {}
  explicit Figure(Ratio ratio) : ratio_(ratio) {
    if (ratio.whole > 0) value_ = Value::floating(static_cast<double>(ratio.part) / static_cast<double>(ratio.whole));
  }
  explicit Figure(Frequencies frequencies) : frequencies_(std::move(frequencies)) {}

  /// Missing if there were too few values. Its text lasts as long as this does.
  [[nodiscard]] Value value() const { return has_bytes(value_.kind) ? Value::of(value_.kind, text_) : value_; }
  /// Of a statistic that yields a share, which value() only comes close to.
  [[nodiscard]] Ratio ratio() const { return ratio_; }
  /// Of a statistic that yields frequencies. Empty if there were very many values.
  [[nodiscard]] const Frequencies& frequencies() const { return frequencies_; }

 private:
  Value value_;
  std::string text_;
  Ratio ratio_;
  Frequencies frequencies_;
};

}  // namespace sluice
