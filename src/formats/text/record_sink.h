#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "formats/text/text_source.h"
#include "store/text_sink.h"

namespace sluice {

/// Puts records in a new file of the source's format.
class RecordSink {
 public:
  RecordSink(std::unique_ptr<TextSink> sink, TextSource::Framing framing)
      : sink_(std::move(sink)), framing_(std::move(framing)) {
    write(framing_.start);
  }

  /// Records that follow each other in memory go out in one piece, so `record` must last until flush().
  void add(std::string_view record) {
    if (!framing_.between.empty() || record.data() != run_.data() + run_.size()) {
      flush();
      if (std::exchange(any_, true)) write(framing_.between);
      run_ = record.substr(0, 0);
    }
    run_ = {run_.data(), run_.size() + record.size()};
  }
  void flush() { write(std::exchange(run_, {})); }
  void finish() {
    sink_->write(framing_.end);
    sink_->finish();
  }

 private:
  /// A CR and an LF that were apart would read as one line end, so the first is completed.
  void write(std::string_view text) {
    if (text.empty()) return;
    if (after_cr_ && text.starts_with('\n')) sink_->write("\n");
    sink_->write(text);
    after_cr_ = text.ends_with('\r');
  }

  std::unique_ptr<TextSink> sink_;
  TextSource::Framing framing_;
  std::string_view run_;
  bool any_ = false;
  bool after_cr_ = false;
};

}  // namespace sluice
