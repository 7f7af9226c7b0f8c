#include "formats/json/near_keys.h"

#include "base/text.h"

namespace sluice {

void NearKeys::add(std::string_view key, JsonField* field) {
  const std::string folded = fold(key);
  if (folded.empty()) return;
  fields_[folded].push_back(field);
  sizes_ |= uint64_t{1} << (folded.size() % 64);
  firsts_ |= bit_of(folded.front());
  lasts_ |= bit_of(folded.back());
}

std::span<JsonField* const> NearKeys::find(std::string_view key) const {
  if (fields_.empty()) return {};
  const auto found = fields_.find(fold(key));
  if (found == fields_.end()) return {};
  return found->second;
}

}  // namespace sluice
