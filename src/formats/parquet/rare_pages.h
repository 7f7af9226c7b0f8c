#pragma once

#include <memory>
#include <string_view>

#include "formats/parquet/footer.h"

namespace sluice {

/// Arrow's decoders, for one column chunk whose codec or encoding is not a usual one. Call it within guarded().
class RarePages {
 public:
  virtual ~RarePages() = default;
  /// False if the page does not have this size.
  virtual bool decompress(CompressionCodec codec, std::string_view stored, size_t size, char* out) = 0;
  /// Starts on a page's values, of which there are at most `most`. False if the leaf is not a number or a text.
  virtual bool start(const Leaf& leaf, Encoding encoding, std::string_view bytes, size_t most) = 0;
  /// The next values in the plain encoding. They last until the next call.
  virtual std::string_view plain(size_t count) = 0;
};

}  // namespace sluice
