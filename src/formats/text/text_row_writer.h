#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "formats/row_writer.h"
#include "store/text_sink.h"

namespace sluice {

/// For a format whose rows are encoded as the very text of the file.
class TextRowWriter : public RowWriter {
 public:
  explicit TextRowWriter(std::unique_ptr<TextSink> sink) : sink_(std::move(sink)) {}

  void write(std::string_view encoded) final { sink_->write(encoded); }
  void finish() final { sink_->finish(); }

 private:
  std::unique_ptr<TextSink> sink_;
};

}  // namespace sluice
