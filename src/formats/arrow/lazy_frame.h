#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/arrow/stream.h"

namespace sluice {

/// A data frame whose columns become Arrow only if a check needs them, since that may cost time or be impossible.
class LazyFrame : public Source {
 public:
  /// Gives all columns, of which those that are not wanted may be all null, and then the labels that are wanted.
  /// `wanted` has an entry for each column, and then for each label.
  using Load = std::function<ArrowStream(const std::vector<bool>& wanted)>;
  /// Gives some rows, whole.
  using Take = std::function<ArrowStream(std::span<const uint64_t> rows)>;

  /// `labels` names the levels of the frame's index. They are usually no columns, but a mask may name one.
  LazyFrame(std::vector<std::string> names, std::vector<std::string> labels, Load load, Take take);

  /// From the next open() on. A label that has the name of a column is never one.
  void take_labels_as_columns(bool are_columns) { labels_are_columns_ = are_columns; }
  /// Must come before the rest.
  void open(const OpenRequest& open_request) override;

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] uint64_t size_hint() const override { return held_->size_hint(); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override { return held_->scan(request); }
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;

 private:
  [[nodiscard]] std::vector<bool> wanted_by(const OpenRequest& open_request) const;

  std::vector<std::string> names_;
  std::vector<std::string> labels_;
  bool labels_are_columns_ = false;
  Load load_;
  Take take_;
  std::unique_ptr<Source> held_;
  std::vector<Column> columns_;
};

}  // namespace sluice
