#include "formats/parquet/thrift.h"

#include "base/limits.h"

namespace sluice {

void Thrift::skip(int depth) {
  if (depth > kMaxNesting) fail_damaged("a page's header or the footer is nested too deeply");
  if (next_ <= kFalse) {
    boolean();
  } else if (next_ <= kInt64) {
    integer();
  } else if (next_ == kBinary) {
    text();
  } else if (next_ == kStruct) {
    fields({}, [&](int) { skip(depth + 1); });
  } else if (next_ == kList || next_ == kSet) {
    items([&] { skip(depth + 1); });
  } else if (next_ == kMap) {
    uint64_t pairs = take_varint(rest_);
    for (const int wires = pairs > 0 ? take<uint8_t>(rest_) : 0; pairs > 0; --pairs) {
      for (const int wire : {wires >> 4, wires & 15}) {
        stand_before_item(wire);
        skip(depth + 1);
      }
    }
  } else {
    take(rest_, next_ == kDouble ? 8 : 16);
  }
  next_ = kNothing;
}

}  // namespace sluice
