#include "formats/parquet/thrift.h"

#include "base/assert.h"
#include "base/limits.h"

namespace sluice {

void ThriftReader::skip(int depth) {
  constexpr size_t kUuidBytes = 16;
  if (depth > kMaxNesting) fail_damaged("a page's header or the footer is nested too deeply");
  switch (next_) {
    case WireType::None:
      unreachable();
    case WireType::True:
    case WireType::False:
      break;
    case WireType::I8:
    case WireType::I16:
    case WireType::I32:
    case WireType::I64:
      read_integer();
      break;
    case WireType::Double:
      take(rest_, sizeof(double));
      break;
    case WireType::Binary:
      read_binary();
      break;
    case WireType::List:
    case WireType::Set:
      read_list([&] { skip(depth + 1); });
      break;
    case WireType::Map:
      skip_map(depth);
      break;
    case WireType::Struct:
      read_struct({}, [&](int /*id*/) { skip(depth + 1); });
      break;
    case WireType::Uuid:
      take(rest_, kUuidBytes);
      break;
  }
  next_ = WireType::None;
}

/// Its size as a varint. Unless that is 0, a byte with the types of its keys and its values, and then the pairs.
void ThriftReader::skip_map(int depth) {
  const uint64_t pairs = take_varint(rest_);
  if (pairs == 0) return;
  const auto types = take<uint8_t>(rest_);
  for (uint64_t pair = 0; pair < pairs; ++pair) {
    stand_before_item(high_half(types));
    skip(depth + 1);
    stand_before_item(low_half(types));
    skip(depth + 1);
  }
}

}  // namespace sluice
