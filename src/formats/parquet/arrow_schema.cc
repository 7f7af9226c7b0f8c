// A look into the Arrow schema that a Parquet file may carry: a FlatBuffers message, in base 64.
#include <simdutf.h>

#include <algorithm>

#include "formats/parquet/bytes.h"
#include "formats/parquet/schema.h"

namespace sluice {
namespace {

class FlatBuffer {
 public:
  explicit FlatBuffer(std::string_view bytes) : bytes_(bytes) {}

  template <typename T>
  [[nodiscard]] T at(uint64_t position) const {
    std::string_view rest = bytes_;
    take(rest, position);
    return take<T>(rest);
  }

  [[nodiscard]] uint64_t follow(uint64_t position) const { return position + at<uint32_t>(position); }

  /// Where a table's field is. The table starts with the distance back to a list of its fields' offsets.
  [[nodiscard]] uint64_t field(uint64_t table, int number) const {
    const uint64_t offsets = table - at<int32_t>(table);
    const int entry = 4 + 2 * number;
    if (entry >= at<uint16_t>(offsets) || at<uint16_t>(offsets + entry) == 0) throw CutShort();
    return table + at<uint16_t>(offsets + entry);
  }

 private:
  std::string_view bytes_;
};

bool is_int64(const Leaf& leaf) { return leaf.physical == PhysicalType::Int64 && leaf.type == Type{Kind::Integer}; }

}  // namespace

bool keeps_integers(std::string_view base64, const std::vector<Leaf>& leaves) try {
  if (std::ranges::none_of(leaves, is_int64)) return true;
  std::string bytes(simdutf::maximal_binary_length_from_base64(base64.data(), base64.size()), 0);
  if (simdutf::base64_to_binary(base64.data(), base64.size(), bytes.data()).error != simdutf::SUCCESS) return false;
  std::string_view message = bytes;
  // Its size comes first, and before that, in all but old files, a marker.
  constexpr int32_t kContinuationMarker = -1;
  const auto first_word = take<int32_t>(message);
  if (first_word == kContinuationMarker) take(message, sizeof(int32_t));

  // As Message.fbs and Schema.fbs number them.
  constexpr int kMessageHeader = 2;
  constexpr int kSchemaFields = 1;
  constexpr int kFieldType = 2;
  constexpr uint8_t kInt = 2;
  const FlatBuffer flat(message);
  const uint64_t schema = flat.follow(flat.field(flat.follow(0), kMessageHeader));
  const uint64_t fields = flat.follow(flat.field(schema, kSchemaFields));
  if (flat.at<uint32_t>(fields) != leaves.size()) return false;
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (!is_int64(leaves[i])) continue;
    // A vector is its length and then its items.
    const uint64_t field = flat.follow(fields + sizeof(uint32_t) * (1 + i));
    if (flat.at<uint8_t>(flat.field(field, kFieldType)) != kInt) return false;
  }
  return true;
} catch (const CutShort&) {
  return false;
}

}  // namespace sluice
