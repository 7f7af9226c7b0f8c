// Keys that differ only by case or by the space around them, as `Amount` and `amount` do.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sluice {

struct JsonField;

/// The fields of one object, by their folded keys.
class NearKeys {
 public:
  void add(std::string_view key, JsonField* field);

  /// Rules out nearly every key that is near none of the fields, quickly enough to ask of each key that is read.
  [[nodiscard]] bool may_hold(std::string_view key) const {
    if (key.empty()) return false;
    if (key.front() == ' ' || key.back() == ' ') return true;
    if (((sizes_ >> (key.size() % 64)) & 1) == 0) return false;
    return (firsts_ & bit_of(key.front())) != 0 && (lasts_ & bit_of(key.back())) != 0;
  }

  /// Those that the key is near to, or is the very key of.
  [[nodiscard]] std::span<JsonField* const> find(std::string_view key) const;

 private:
  /// The same for a letter in either case, and for all bytes beyond ASCII.
  static uint64_t bit_of(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte < 0x80 ? uint64_t{1} << (byte & 0x1F) : 1;
  }

  std::unordered_map<std::string, std::vector<JsonField*>> fields_;
  uint64_t sizes_ = 0;
  uint64_t firsts_ = 0;
  uint64_t lasts_ = 0;
};

}  // namespace sluice
