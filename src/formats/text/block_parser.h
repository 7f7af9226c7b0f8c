#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "formats/text/lines.h"
#include "table/source.h"

namespace sluice {

/// One thread's parser of blocks.
class BlockParser {
 public:
  struct Extent {
    size_t bytes = 0;
    size_t rows = 0;
    size_t lines = 0;
    bool known_ascii = false;
  };
  /// A fault in the text. The parser does not know its line, and it may come only of a wrong guess.
  struct Broken {
    size_t offset;
    std::string problem;
  };

  virtual ~BlockParser() = default;

  /// Where a record probably starts, given the text from one byte before a block. npos if there is no telling.
  [[nodiscard]] virtual size_t guess_start(std::string_view text) const { return after_line_end(text); }
  /// Finds the records of `text` that start before `stop`. Empty if the last of them needs more text than there is,
  /// which cannot be so `at_end`. Throws Broken.
  virtual std::optional<Extent> split(std::string_view text, size_t stop, bool at_end) = 0;
  /// The last split() was from a proved start, and this scan will not see its records again.
  virtual void accept() {}

  // On the rows of the last split():
  /// Sets the columns and `malformed`. Throws Broken.
  virtual void fill(Batch& batch) = 0;
  /// With its line end.
  [[nodiscard]] virtual std::string_view text_of(size_t row) const = 0;
  /// False if the row is malformed.
  virtual bool read_whole(size_t row, Record& record) = 0;
};

}  // namespace sluice
