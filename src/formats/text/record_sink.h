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
    const bool continues_run = framing_.between.empty() && record.data() == run_.data() + run_.size();
    if (!continues_run) start_run(record);
    run_ = {run_.data(), run_.size() + record.size()};
  }
  void flush() {
    write(run_);
    run_ = {};
  }
  void finish() {
    sink_->write(framing_.end);
    sink_->finish();
  }

 private:
  void start_run(std::string_view first) {
    flush();
    if (has_records_) write(framing_.between);
    has_records_ = true;
    run_ = first.substr(0, 0);
  }

  /// A CR and an LF that were apart would read as one line end, so the first is completed.
  void write(std::string_view text) {
    if (text.empty()) return;
    if (after_cr_ && text.starts_with('\n')) sink_->write("\n");
    sink_->write(text);
    after_cr_ = text.ends_with('\r');
  }

  std::unique_ptr<TextSink> sink_;
  TextSource::Framing framing_;
  /// The records that have not been written yet.
  std::string_view run_;
  bool has_records_ = false;
  bool after_cr_ = false;
};

}  // namespace sluice
