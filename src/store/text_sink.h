#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/output_stream.h"
#include "store/file.h"

namespace sluice {

/// Where text goes. Failures throw Error.
class TextSink {
 public:
  virtual ~TextSink() = default;
  virtual void write(std::string_view text) = 0;
  virtual void finish() = 0;
};

/// Passes whole UTF-8 characters on to `next`, in `encoding`.
std::unique_ptr<TextSink> encoding_sink(std::unique_ptr<TextSink> next, const std::string& encoding);

/// Writes UTF-8 text to `out`, in `encoding` unless that is empty, and compressed. The reverse of open_text().
std::unique_ptr<TextSink> text_sink(OutputStream& out, Compression compression, const std::string& encoding = {});

}  // namespace sluice
