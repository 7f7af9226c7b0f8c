// What CSV and JSON share: reading a text file in blocks on many threads, and finding a row again.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text/block_chain.h"
#include "formats/text/block_parser.h"
#include "store/file.h"
#include "table/source.h"

namespace sluice {

class TextSource : public Source {
 public:
  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override;
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;
  [[nodiscard]] uint64_t size_hint() const override;

  /// What goes around records that are copied to a new file.
  struct Framing {
    std::string start;
    std::string between;
    std::string end;
  };
  /// `added` names the columns that extend() adds, if it is used.
  [[nodiscard]] virtual Framing framing(std::span<const std::string_view> added) const = 0;
  /// Appends a record from Batch::raw with more fields. A malformed one goes whole into one field, so that the new
  /// file can be loaded.
  virtual void extend(std::string& out, std::string_view raw, bool malformed, std::span<const std::string_view> names,
                      std::span<const Value> values) const = 0;
  /// Appends a record as this file would have it, from fields that were read elsewhere. Throws Error, which quotes no
  /// cell, if it cannot hold one of them.
  virtual void compose(std::string& out, std::span<const Record::Field> fields, std::string_view line_end) const = 0;

 protected:
  TextSource(std::shared_ptr<const File> file, std::string encoding)
      : file_(std::move(file)), encoding_(std::move(encoding)) {}

  virtual std::unique_ptr<BlockParser> parser(const ScanRequest& request) = 0;

  std::shared_ptr<const File> file_;
  std::string encoding_;
  // Set by a subclass as it opens the file.
  std::vector<Column> columns_;
  std::string preamble_;

 private:
  class TextScan;
  class TextReader;

  std::vector<TextPosition> marks_;
  size_t marked_block_bytes_ = 0;
};

}  // namespace sluice
