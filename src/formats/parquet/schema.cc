// The leaves of a Parquet schema, and the types of the usual ones.
//
// The schema is a tree, written depth first as a list of SchemaElements. The first is the root, and each group says
// how many children it has. A leaf has a physical type. What its values mean is said by a LogicalType, or else by the
// older ConvertedType.
#include "formats/parquet/schema.h"

#include <algorithm>

#include "base/assert.h"
#include "base/limits.h"
#include "base/text.h"

namespace sluice {
namespace {

// The digits after the second.
constexpr int16_t kMillisScale = 3;
constexpr int16_t kMicrosScale = 6;
constexpr int16_t kNanosScale = 9;

/// The members of the union LogicalType that are decoded here. ENUM counts as String.
enum class Logical { None, String, Decimal, Date, Time, Timestamp, Integer, Other };

/// A LogicalType, or the one that a ConvertedType stands for.
struct Annotation {
  Logical type = Logical::None;
  // DecimalType
  int64_t scale = 0;
  int64_t precision = 0;
  // TimeType and TimestampType. The unit is empty if it is not known here.
  std::optional<int16_t> unit_scale;
  bool is_adjusted_to_utc = true;
  // IntType
  int64_t bit_width = 0;
  bool is_signed = true;
};

Annotation read_decimal_type(ThriftReader& in) {
  using namespace thrift_id::decimal_type;
  Annotation decimal{Logical::Decimal};
  in.read_struct({kScale, kPrecision}, [&](int id) {
    if (id == kScale) decimal.scale = in.read_integer();
    if (id == kPrecision) decimal.precision = in.read_integer();
  });
  return decimal;
}

std::optional<int16_t> read_time_unit(ThriftReader& in) {
  using namespace thrift_id::time_unit;
  const int unit = in.read_union_member();
  if (unit == kMillis) return kMillisScale;
  if (unit == kMicros) return kMicrosScale;
  if (unit == kNanos) return kNanosScale;
  return std::nullopt;
}

Annotation read_time_type(ThriftReader& in, Logical type) {
  using namespace thrift_id::time_type;
  Annotation time{type};
  in.read_struct({kIsAdjustedToUtc, kUnit}, [&](int id) {
    if (id == kIsAdjustedToUtc) time.is_adjusted_to_utc = in.read_bool();
    if (id == kUnit) time.unit_scale = read_time_unit(in);
  });
  return time;
}

Annotation read_int_type(ThriftReader& in) {
  using namespace thrift_id::int_type;
  Annotation integer{Logical::Integer};
  in.read_struct({kBitWidth, kIsSigned}, [&](int id) {
    if (id == kBitWidth) integer.bit_width = in.read_integer();
    if (id == kIsSigned) integer.is_signed = in.read_bool();
  });
  return integer;
}

Annotation read_logical_type(ThriftReader& in) {
  using namespace thrift_id::logical_type;
  Annotation annotation{Logical::Other};
  in.read_struct({}, [&](int member) {
    if (member == kString || member == kEnum) annotation = {Logical::String};
    if (member == kDecimal) annotation = read_decimal_type(in);
    if (member == kDate) annotation = {Logical::Date};
    if (member == kTime) annotation = read_time_type(in, Logical::Time);
    if (member == kTimestamp) annotation = read_time_type(in, Logical::Timestamp);
    if (member == kInteger) annotation = read_int_type(in);
  });
  return annotation;
}

struct SchemaElement {
  std::optional<PhysicalType> type;
  int type_length = 0;
  FieldRepetitionType repetition_type = FieldRepetitionType::Required;
  std::string name;
  int64_t num_children = 0;
  std::optional<ConvertedType> converted_type;
  int64_t scale = 0;
  int64_t precision = 0;
  std::optional<Annotation> logical_type;
};

SchemaElement read_schema_element(ThriftReader& in) {
  using namespace thrift_id::schema_element;
  SchemaElement element;
  in.read_struct({kName}, [&](int id) {
    if (id == kType) element.type = static_cast<PhysicalType>(in.read_count(kLastPhysicalType));
    if (id == kTypeLength) element.type_length = static_cast<int>(in.read_integer());
    if (id == kRepetitionType) element.repetition_type = static_cast<FieldRepetitionType>(in.read_integer());
    if (id == kName) element.name = escape_bad_bytes(in.read_binary());
    if (id == kNumChildren) element.num_children = in.read_count();
    if (id == kConvertedType) element.converted_type = static_cast<ConvertedType>(in.read_integer());
    if (id == kScale) element.scale = in.read_integer();
    if (id == kPrecision) element.precision = in.read_integer();
    if (id == kLogicalType) element.logical_type = read_logical_type(in);
  });
  return element;
}

Annotation annotation_of(const SchemaElement& element) {
  if (element.logical_type) return *element.logical_type;
  if (!element.converted_type) return {Logical::None};
  switch (*element.converted_type) {
    case ConvertedType::Utf8:
    case ConvertedType::Enum:
      return {Logical::String};
    case ConvertedType::Decimal:
      return {.type = Logical::Decimal, .scale = element.scale, .precision = element.precision};
    case ConvertedType::Date:
      return {Logical::Date};
    case ConvertedType::TimeMillis:
      return {.type = Logical::Time, .unit_scale = kMillisScale};
    case ConvertedType::TimeMicros:
      return {.type = Logical::Time, .unit_scale = kMicrosScale};
    case ConvertedType::TimestampMillis:
      return {.type = Logical::Timestamp, .unit_scale = kMillisScale};
    case ConvertedType::TimestampMicros:
      return {.type = Logical::Timestamp, .unit_scale = kMicrosScale};
    case ConvertedType::Uint8:
      return {.type = Logical::Integer, .bit_width = 8, .is_signed = false};
    case ConvertedType::Uint16:
      return {.type = Logical::Integer, .bit_width = 16, .is_signed = false};
    case ConvertedType::Uint32:
      return {.type = Logical::Integer, .bit_width = 32, .is_signed = false};
    case ConvertedType::Uint64:
      return {.type = Logical::Integer, .bit_width = 64, .is_signed = false};
    case ConvertedType::Int8:
      return {.type = Logical::Integer, .bit_width = 8};
    case ConvertedType::Int16:
      return {.type = Logical::Integer, .bit_width = 16};
    case ConvertedType::Int32:
      return {.type = Logical::Integer, .bit_width = 32};
    case ConvertedType::Int64:
      return {.type = Logical::Integer, .bit_width = 64};
    case ConvertedType::Map:
    case ConvertedType::MapKeyValue:
    case ConvertedType::List:
    case ConvertedType::Json:
    case ConvertedType::Bson:
    case ConvertedType::Interval:
      break;
  }
  return {Logical::Other};
}

std::optional<Type> unannotated_type(PhysicalType physical) {
  switch (physical) {
    case PhysicalType::Boolean:
      return Type{Kind::Boolean};
    case PhysicalType::Int32:
    case PhysicalType::Int64:
      return Type{Kind::Integer};
    case PhysicalType::Int96:
      // Spark, Hive and Impala keep instants in INT96. In nanoseconds, the year 9999 would wrap.
      return Type{.kind = Kind::Timestamp, .scale = kMicrosScale};
    case PhysicalType::Float:
      return Type{.kind = Kind::Float, .single = true};
    case PhysicalType::Double:
      return Type{Kind::Float};
    case PhysicalType::ByteArray:
      return Type{Kind::Binary};
    case PhysicalType::FixedLenByteArray:
      return std::nullopt;
  }
  unreachable();
}

bool is_usual_integer(const Leaf& leaf, const Annotation& integer) {
  if (leaf.physical == PhysicalType::Int32)
    return integer.bit_width == 8 || integer.bit_width == 16 || integer.bit_width == 32;
  return leaf.physical == PhysicalType::Int64 && integer.bit_width == 64 && integer.is_signed;
}

bool is_usual_decimal(const Leaf& leaf, const Annotation& decimal) {
  const bool is_integer = leaf.physical == PhysicalType::Int32 || leaf.physical == PhysicalType::Int64;
  const bool is_short_array =
      leaf.physical == PhysicalType::FixedLenByteArray && leaf.type_length > 0 && leaf.type_length <= 16;
  const bool has_usual_digits =
      decimal.scale >= 0 && decimal.precision >= std::max<int64_t>(decimal.scale, 1) && decimal.precision <= 38;
  return (is_integer || is_short_array) && has_usual_digits;
}

bool is_usual_time(const Leaf& leaf, const Annotation& time) {
  if (!time.unit_scale) return false;
  return leaf.physical == (time.unit_scale == kMillisScale ? PhysicalType::Int32 : PhysicalType::Int64);
}

/// Empty unless a page cursor can read the leaf.
std::optional<Type> usual_type(const Leaf& leaf, const Annotation& annotation) {
  switch (annotation.type) {
    case Logical::None:
      return unannotated_type(leaf.physical);
    case Logical::String:
      if (leaf.physical != PhysicalType::ByteArray) return std::nullopt;
      return Type{Kind::Text};
    case Logical::Integer:
      if (!is_usual_integer(leaf, annotation)) return std::nullopt;
      return Type{Kind::Integer};
    case Logical::Decimal:
      if (!is_usual_decimal(leaf, annotation)) return std::nullopt;
      return Type{.kind = Kind::Decimal, .scale = static_cast<int16_t>(annotation.scale)};
    case Logical::Date:
      if (leaf.physical != PhysicalType::Int32) return std::nullopt;
      return Type{Kind::Date};
    case Logical::Time:
      if (!is_usual_time(leaf, annotation)) return std::nullopt;
      return Type{.kind = Kind::Time, .scale = *annotation.unit_scale};
    case Logical::Timestamp:
      if (leaf.physical != PhysicalType::Int64 || !annotation.unit_scale) return std::nullopt;
      return Type{.kind = Kind::Timestamp, .scale = *annotation.unit_scale, .local = !annotation.is_adjusted_to_utc};
    case Logical::Other:
      return std::nullopt;
  }
  unreachable();
}

/// What an element hands down to those below it.
struct Levels {
  int max_definition_level = 0;
  bool repeated = false;
};

Levels levels_of(const SchemaElement& element, const Levels& parent) {
  if (element.repetition_type == FieldRepetitionType::Required) return parent;
  const bool is_list = element.repetition_type != FieldRepetitionType::Optional;
  return {parent.max_definition_level + 1, parent.repeated || is_list};
}

Leaf leaf_of(const SchemaElement& element, const Levels& levels) {
  const Annotation annotation = annotation_of(element);
  Leaf leaf{.name = element.name,
            .physical = *element.type,
            .type_length = element.type_length,
            .is_unsigned = !annotation.is_signed,
            .max_definition_level = levels.max_definition_level,
            .repeated = levels.repeated};
  leaf.type = usual_type(leaf, annotation);
  return leaf;
}

/// A group whose children have not all come.
struct OpenGroup {
  int64_t children_left = 0;
  Levels levels;
};

/// `above` holds the groups around the element, from the root inwards.
void add_child(const SchemaElement& element, std::vector<OpenGroup>& above, Footer& footer) {
  if (above.empty()) fail_damaged("the schema has columns outside its root");
  if (above.size() > kMaxNesting) fail_damaged("the schema is nested too deeply");
  --above.back().children_left;
  const Levels levels = levels_of(element, above.back().levels);
  if (element.num_children > 0 || !element.type) {
    above.push_back({element.num_children, levels});
    footer.leaves_are_columns = false;
    return;
  }
  const Leaf& leaf = footer.leaves.emplace_back(leaf_of(element, levels));
  if (!leaf.type || leaf.repeated) footer.leaves_are_columns = false;
}

}  // namespace

void read_schema(ThriftReader& in, Footer& footer) {
  std::vector<OpenGroup> above;
  bool has_root = false;
  in.read_list([&] {
    const SchemaElement element = read_schema_element(in);
    if (has_root) {
      add_child(element, above, footer);
    } else {
      above.push_back({element.num_children});
      has_root = true;
    }
    while (!above.empty() && above.back().children_left == 0) above.pop_back();
  });
  if (!has_root || !above.empty()) fail_damaged("the schema lacks columns");
  if (footer.leaves.size() > kMaxColumns) footer.leaves_are_columns = false;
}

}  // namespace sluice
