// Splits a CSV or JSON file so that each record keeps its bytes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "formats/split.h"
#include "formats/text/record_sink.h"

namespace sluice {

/// Whether a file like this one has nothing to show for itself without rows: JSON Lines, or CSV with no header. A
/// reader takes such a file for a failed upload.
bool is_blank_without_rows(const Table::Part& part, const ReadOptions& options);

/// Where one half of a split goes.
struct TextOutput {
  /// Called at most once, when the file is first needed. Not set if this half goes nowhere, and so gets no rows.
  std::function<OutputStream&()> open;
  Compression compression = Compression::None;
  bool is_wanted_without_rows = false;
};

class TextSplitter {
 public:
  /// `encoding` is the table's. The references must outlive it.
  TextSplitter(const Table::Part& part, const std::string& encoding, const BadRows& bad_rows, TextOutput good,
               TextOutput bad, const Resources& resources);

  /// Each batch of the file in turn, with Batch::raw.
  void add(const Batch& batch);
  void finish();

  /// The bad rows that may have a key named as an added column is. A JSON file's columns are only the keys met so far,
  /// so any record may have one more.
  [[nodiscard]] const std::vector<uint64_t>& rows_that_may_clash() const { return may_clash_; }

 private:
  [[nodiscard]] RecordSink open(const TextOutput& output, std::span<const std::string_view> added) const;
  void add_bad_row(const Batch& batch, size_t position);

  const Table::Part& part_;
  const TextSource& source_;
  const std::string& encoding_;
  const BadRows& bad_rows_;
  const Resources& resources_;
  std::array<std::string_view, 3> added_;
  TextOutput good_output_;
  TextOutput bad_output_;
  std::optional<RecordSink> good_;
  std::optional<RecordSink> bad_;
  Buffer<uint8_t> marks_;
  std::string extended_;
  std::vector<uint64_t> may_clash_;
};

}  // namespace sluice
