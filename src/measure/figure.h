#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "value/value.h"

namespace sluice {

/// What a statistic comes to. Unlike a Value, it owns its text.
class Figure {
 public:
  /// Each value with its count, commonest first.
  using Frequencies = std::vector<std::pair<std::string, uint64_t>>;

  Figure() = default;
  explicit Figure(const Value& value) : value_(value), text_(has_bytes(value.kind) ? value.text() : "") {}
  explicit Figure(Frequencies frequencies) : frequencies_(std::move(frequencies)) {}

  /// Missing if there were too few values. Its text lasts as long as this does.
  [[nodiscard]] Value value() const { return has_bytes(value_.kind) ? Value::of(value_.kind, text_) : value_; }
  /// Of the statistic `commonest`. Empty if there were very many values.
  [[nodiscard]] const Frequencies& frequencies() const { return frequencies_; }

 private:
  Value value_;
  std::string text_;
  Frequencies frequencies_;
};

}  // namespace sluice
