#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "source/arrow/stream.h"

namespace sluice {

/// A data frame whose columns become Arrow only if a check needs them, since that may cost time or be impossible.
class LazyFrame : public Source {
 public:
  /// Gives all columns, of which those that are not wanted may be all null.
  using Load = std::function<ArrowStream(const std::vector<bool>& wanted)>;
  /// Gives some rows, whole.
  using Take = std::function<ArrowStream(std::span<const uint64_t> rows)>;

  LazyFrame(const std::vector<std::string>& names, Load load, Take take);

  /// Must come before the rest.
  void open(const Opening& opening);

  [[nodiscard]] const std::vector<Column>& columns() const override { return held_->columns(); }
  [[nodiscard]] uint64_t size_hint() const override { return held_->size_hint(); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override { return held_->scan(request); }
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;

 private:
  std::vector<Column> names_;
  Load load_;
  Take take_;
  std::unique_ptr<Source> held_;
};

}  // namespace sluice
