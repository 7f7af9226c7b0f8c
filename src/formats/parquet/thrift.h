// Thrift's compact protocol, in which Parquet's footer and page headers are written.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "formats/parquet/bytes.h"

namespace sluice {

/// Stands before one value, at first a struct. Each function takes that value, and throws if it has another type.
class Thrift {
 public:
  explicit Thrift(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Calls `on_field(id)` before each field's value. A value that it does not take is skipped.
  template <typename OnField>
  void fields(std::initializer_list<int> required, OnField on_field) {
    expect(kStruct, kStruct);
    uint64_t seen = 0;
    uint16_t id = 0;
    while (const auto head = take<uint8_t>(rest_)) {
      id = static_cast<uint16_t>(head >= 16 ? id + (head >> 4) : take_zigzag());
      if (id < 64) seen |= uint64_t{1} << id;
      stand_before(head & 15);
      on_field(int{id});
      if (next_ != kNothing) skip(0);
    }
    for (const int wanted : required) {
      if ((seen >> wanted & 1) == 0) fail_damaged("a page's header or the footer lacks a field");
    }
  }

  /// Calls `on_item()`, which must take it, before each item of a list.
  template <typename OnItem>
  void items(OnItem on_item) {
    expect(kList, kSet);
    const auto head = take<uint8_t>(rest_);
    for (uint64_t left = head >= 0xF0 ? take_varint(rest_) : head >> 4; left > 0; --left) {
      stand_before_item(head & 15);
      on_item();
    }
  }

  /// The id of a union's member, whose value is skipped.
  int member() {
    int chosen = 0;
    fields({}, [&](int id) { chosen = id; });
    return chosen;
  }

  bool boolean() { return expect(kTrue, kFalse) == kTrue; }
  int64_t integer() { return expect(kByte, kInt64) == kByte ? take<int8_t>(rest_) : take_zigzag(); }
  /// An integer from 0 to `most`.
  int64_t count(int64_t most = INT32_MAX) {
    const int64_t number = integer();
    if (number < 0 || number > most) fail_damaged("a size or an offset is out of range");
    return number;
  }
  std::string_view text() {
    expect(kBinary, kBinary);
    return take(rest_, take_varint(rest_));
  }

 private:
  enum Wire { kNothing, kTrue, kFalse, kByte, kInt64 = 6, kDouble, kBinary, kList, kSet, kMap, kStruct, kUuid };

  [[noreturn]] static void fail_type() { fail_damaged("a field of a page's header or the footer has the wrong type"); }

  void stand_before(int wire) {
    if (wire == kNothing || wire > kUuid) fail_type();
    next_ = static_cast<Wire>(wire);
  }
  /// Outside a field's head, a boolean takes a byte.
  void stand_before_item(int wire) { stand_before(wire == kTrue || wire == kFalse ? kByte : wire); }

  Wire expect(Wire first, Wire last) {
    if (next_ < first || next_ > last) fail_type();
    return std::exchange(next_, kNothing);
  }

  int64_t take_zigzag() {
    const uint64_t coded = take_varint(rest_);
    return static_cast<int64_t>((coded >> 1) ^ (0 - (coded & 1)));
  }

  void skip(int depth);

  std::string_view rest_;
  Wire next_ = kStruct;
};

}  // namespace sluice
