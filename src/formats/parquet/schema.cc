// The leaves of a Parquet schema, and the types of the usual ones.
#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/thrift.h"

namespace sluice {
namespace {

/// What a logical type, or the older converted type, says of the values.
struct Annotation {
  /// Missing if there is none, and Any for one that is not known here.
  Kind kind = Kind::Missing;
  int64_t scale = 0;
  int64_t precision = 0;
  int64_t bits = 0;
  bool is_unsigned = false;
  bool local = false;
};

Annotation read_decimal(Thrift& in) {
  Annotation said{Kind::Decimal};
  in.fields({1, 2}, [&](int id) {
    if (id == 1) said.scale = in.integer();
    if (id == 2) said.precision = in.integer();
  });
  return said;
}

Annotation read_time(Thrift& in, Kind kind) {
  Annotation said{kind};
  in.fields({1, 2}, [&](int id) {
    if (id == 1) said.local = !in.boolean() && kind == Kind::Timestamp;
    if (id == 2) said.scale = 3 * in.member();
  });
  return said;
}

Annotation read_integer(Thrift& in) {
  Annotation said{Kind::Integer};
  in.fields({1, 2}, [&](int id) {
    if (id == 1) said.bits = in.integer();
    if (id == 2) said.is_unsigned = !in.boolean();
  });
  return said;
}

Annotation read_logical_type(Thrift& in) {
  Annotation said{Kind::Any};
  in.fields({}, [&](int member) {
    // A string or an enumeration.
    if (member == 1 || member == 4) said = {Kind::Text};
    if (member == 5) said = read_decimal(in);
    if (member == 6) said = {Kind::Date};
    if (member == 7) said = read_time(in, Kind::Time);
    if (member == 8) said = read_time(in, Kind::Timestamp);
    if (member == 10) said = read_integer(in);
  });
  return said;
}

Annotation converted_type(int64_t number, int64_t scale, int64_t precision) {
  if (number == 0 || number == 4) return {Kind::Text};
  if (number == 5) return {Kind::Decimal, scale, precision};
  if (number == 6) return {Kind::Date};
  if (number >= 7 && number <= 10) return {number < 9 ? Kind::Time : Kind::Timestamp, number % 2 == 1 ? 3 : 6};
  if (number >= 11 && number <= 18)
    return {.kind = Kind::Integer, .bits = 8 << ((number - 11) % 4), .is_unsigned = number < 15};
  return {Kind::Any};
}

Type unannotated_type(Physical physical) {
  if (physical == Physical::Boolean) return {Kind::Boolean};
  if (physical <= Physical::Int64) return {Kind::Integer};
  // Spark, Hive and Impala keep instants in INT96. In nanoseconds, the year 9999 would wrap.
  if (physical == Physical::Int96) return {Kind::Timestamp, 6};
  if (physical <= Physical::Double) return {.kind = Kind::Float, .single = physical == Physical::Float};
  return {Kind::Binary};
}

bool is_usual(const Leaf& leaf, const Annotation& said) {
  const bool narrow = leaf.physical == Physical::Int32;
  const bool wide = leaf.physical == Physical::Int64;
  switch (said.kind) {
    case Kind::Missing:
      return leaf.physical != Physical::Fixed;
    case Kind::Text:
      return leaf.physical == Physical::ByteArray;
    case Kind::Integer:
      return narrow ? said.bits == 8 || said.bits == 16 || said.bits == 32
                    : wide && said.bits == 64 && !said.is_unsigned;
    case Kind::Decimal:
      return (narrow || wide || (leaf.physical == Physical::Fixed && leaf.width > 0 && leaf.width <= 16)) &&
             said.scale >= 0 && said.precision >= std::max<int64_t>(said.scale, 1) && said.precision <= 38;
    case Kind::Date:
      return narrow;
    case Kind::Time:
      return narrow ? said.scale == 3 : wide && (said.scale == 6 || said.scale == 9);
    case Kind::Timestamp:
      return wide && said.scale >= 3 && said.scale <= 9;
    default:
      return false;
  }
}

/// A group, or with no `children` a leaf. Its levels are its own, without those of the groups above.
struct Element : Leaf {
  int64_t children = 0;
  bool has_physical = false;
};

Element read_element(Thrift& in) {
  Element element;
  std::optional<Annotation> logical;
  std::optional<int64_t> converted;
  int64_t scale = 0;
  int64_t precision = 0;
  int64_t repetition = 0;
  in.fields({4}, [&](int id) {
    element.has_physical |= id == 1;
    if (id == 1) element.physical = static_cast<Physical>(in.count(7));
    if (id == 2) element.width = static_cast<int>(in.integer());
    if (id == 3) repetition = in.integer();
    if (id == 4) element.name = escape_bad_bytes(in.text());
    if (id == 5) element.children = in.count();
    if (id == 6) converted = in.integer();
    if (id == 7) scale = in.integer();
    if (id == 8) precision = in.integer();
    if (id == 10) logical = read_logical_type(in);
  });
  element.defined = repetition != 0 ? 1 : 0;
  element.repeated = repetition != 0 && repetition != 1;
  const Annotation said = logical ? *logical : converted ? converted_type(*converted, scale, precision) : Annotation{};
  element.is_unsigned = said.is_unsigned;
  if (is_usual(element, said)) {
    element.type = said.kind == Kind::Missing
                       ? unannotated_type(element.physical)
                       : Type{.kind = said.kind, .scale = static_cast<int16_t>(said.scale), .local = said.local};
  }
  return element;
}

}  // namespace

void read_schema(Thrift& in, Footer& footer) {
  // The elements come depth first. These are the groups above the next one, each with the children it still awaits.
  std::vector<Element> above;
  bool is_root = true;
  in.items([&] {
    Element element = read_element(in);
    if (std::exchange(is_root, false)) {
      above.emplace_back().children = element.children;
    } else {
      if (above.empty()) fail_damaged("the schema has columns outside its root");
      if (above.size() > kMaxNesting) fail_damaged("the schema is nested too deeply");
      --above.back().children;
      element.defined += above.back().defined;
      element.repeated |= above.back().repeated;
      const bool is_leaf = element.children == 0 && element.has_physical;
      footer.plain &= is_leaf && element.type && !element.repeated;
      is_leaf ? footer.leaves.push_back(element) : above.push_back(element);
    }
    while (!above.empty() && above.back().children == 0) above.pop_back();
  });
  if (is_root || !above.empty()) fail_damaged("the schema lacks columns");
  footer.plain &= footer.leaves.size() <= kMaxColumns;
}

}  // namespace sluice
