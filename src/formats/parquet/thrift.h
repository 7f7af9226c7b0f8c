// Thrift's compact protocol, in which Parquet's footer and page headers are written.
//
//   struct    fields, then a zero byte
//   field     a byte, then the value. Its low half is the value's type. Its high half is the step from the id of the
//             field before, or 0 if the id follows as an integer. A boolean is all in its type.
//   list      a byte, then the items. Its low half is their type. Its high half is their number, or 15 if a varint
//             with that follows.
//   integer   a zigzag varint; an i8 is one byte
//   binary    its size as a varint, then the bytes
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "formats/parquet/bytes.h"

namespace sluice {

/// Stands before one value, at first a struct. Each function takes that value, and throws if it has another type.
class ThriftReader {
 public:
  explicit ThriftReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Calls `on_field(id)` before each field's value. A value that it does not take is skipped.
  template <typename OnField>
  void read_struct(std::initializer_list<int> required, OnField on_field) {
    start_value(next_ == WireType::Struct);
    uint64_t seen = 0;
    uint16_t id = 0;
    for (auto head = take<uint8_t>(rest_); head != kStop; head = take<uint8_t>(rest_)) {
      const int step = high_half(head);
      id = static_cast<uint16_t>(step != 0 ? id + step : take_zigzag());
      if (id < 64) seen |= uint64_t{1} << id;
      stand_before(low_half(head));
      on_field(int{id});
      if (next_ != WireType::None) skip(0);
    }
    for (const int wanted : required) {
      if ((seen >> wanted & 1) == 0) fail_damaged("a page's header or the footer lacks a field");
    }
  }

  /// Calls `on_item()`, which must take it, before each item of a list.
  template <typename OnItem>
  void read_list(OnItem on_item) {
    start_value(next_ == WireType::List || next_ == WireType::Set);
    const auto head = take<uint8_t>(rest_);
    const uint64_t size = high_half(head) == kLongList ? take_varint(rest_) : high_half(head);
    for (uint64_t item = 0; item < size; ++item) {
      stand_before_item(low_half(head));
      on_item();
    }
  }

  /// The id of a union's member, whose value is skipped.
  int read_union_member() {
    int member = 0;
    read_struct({}, [&](int id) { member = id; });
    return member;
  }

  bool read_bool() {
    const bool truth = next_ == WireType::True;
    start_value(truth || next_ == WireType::False);
    return truth;
  }

  /// Of any width.
  int64_t read_integer() {
    const bool is_byte = next_ == WireType::I8;
    start_value(is_byte || next_ == WireType::I16 || next_ == WireType::I32 || next_ == WireType::I64);
    return is_byte ? take<int8_t>(rest_) : take_zigzag();
  }

  /// An integer from 0 to `most`.
  int64_t read_count(int64_t most = INT32_MAX) {
    const int64_t number = read_integer();
    if (number < 0 || number > most) fail_damaged("a size or an offset is out of range");
    return number;
  }

  std::string_view read_binary() {
    start_value(next_ == WireType::Binary);
    const uint64_t size = take_varint(rest_);
    return take(rest_, size);
  }

 private:
  /// With the protocol's own numbers. None says that the value has been taken.
  enum class WireType { None, True, False, I8, I16, I32, I64, Double, Binary, List, Set, Map, Struct, Uuid };
  static constexpr int kLastWireType = 13;
  static constexpr uint8_t kStop = 0;
  static constexpr int kLongList = 15;

  static int high_half(uint8_t byte) { return byte >> 4; }
  static int low_half(uint8_t byte) { return byte & 15; }

  [[noreturn]] static void fail_type() { fail_damaged("a field of a page's header or the footer has the wrong type"); }

  void stand_before(int wire_type) {
    if (wire_type == 0 || wire_type > kLastWireType) fail_type();
    next_ = static_cast<WireType>(wire_type);
  }

  /// Outside a field's head, a boolean takes a byte.
  void stand_before_item(int wire_type) {
    stand_before(wire_type);
    if (next_ == WireType::True || next_ == WireType::False) next_ = WireType::I8;
  }

  void start_value(bool has_wanted_type) {
    if (!has_wanted_type) fail_type();
    next_ = WireType::None;
  }

  int64_t take_zigzag() {
    const uint64_t coded = take_varint(rest_);
    return static_cast<int64_t>((coded >> 1) ^ (0 - (coded & 1)));
  }

  void skip(int depth);
  void skip_map(int depth);

  std::string_view rest_;
  WireType next_ = WireType::Struct;
};

}  // namespace sluice
