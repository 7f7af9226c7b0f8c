#include "formats/arrow/arrow_type.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace sluice {
namespace {

using Encoding = ArrowType::Encoding;
using Storage = ArrowType::Storage;

/// A format string of the C data interface starts with the prefix. Its parameters follow.
struct Known {
  std::string_view prefix;
  Storage storage;
  int width;
  Kind kind;
};

constexpr Known kKnown[] = {{"n", Storage::Null, 0, Kind::Missing},
                            {"b", Storage::Bits, 0, Kind::Boolean},
                            {"c", Storage::Signed, 1, Kind::Integer},
                            {"C", Storage::Unsigned, 1, Kind::Integer},
                            {"s", Storage::Signed, 2, Kind::Integer},
                            {"S", Storage::Unsigned, 2, Kind::Integer},
                            {"i", Storage::Signed, 4, Kind::Integer},
                            {"I", Storage::Unsigned, 4, Kind::Integer},
                            {"l", Storage::Signed, 8, Kind::Integer},
                            {"L", Storage::Unsigned, 8, Kind::Integer},
                            {"e", Storage::Real, 2, Kind::Float},
                            {"f", Storage::Real, 4, Kind::Float},
                            {"g", Storage::Real, 8, Kind::Float},
                            {"d:", Storage::Signed, 16, Kind::Decimal},
                            {"u", Storage::Offsets, 4, Kind::Text},
                            {"U", Storage::Offsets, 8, Kind::Text},
                            {"z", Storage::Offsets, 4, Kind::Binary},
                            {"Z", Storage::Offsets, 8, Kind::Binary},
                            {"vu", Storage::Views, 16, Kind::Text},
                            {"vz", Storage::Views, 16, Kind::Binary},
                            {"w:", Storage::Fixed, 0, Kind::Binary},
                            {"tdD", Storage::Signed, 4, Kind::Date},
                            {"tdm", Storage::Signed, 8, Kind::Date},
                            {"tts", Storage::Signed, 4, Kind::Time},
                            {"ttm", Storage::Signed, 4, Kind::Time},
                            {"tt", Storage::Signed, 8, Kind::Time},
                            {"ts", Storage::Signed, 8, Kind::Timestamp},
                            {"tD", Storage::Signed, 8, Kind::Duration},
                            {"tiM", Storage::Interval, 4, Kind::Duration},
                            {"tiD", Storage::Interval, 8, Kind::Duration},
                            {"tin", Storage::Interval, 16, Kind::Duration},
                            {"+l", Storage::List, 4, Kind::Nested},
                            {"+L", Storage::List, 8, Kind::Nested},
                            {"+vl", Storage::ListView, 4, Kind::Nested},
                            {"+vL", Storage::ListView, 8, Kind::Nested},
                            {"+w:", Storage::FixedList, 0, Kind::Nested},
                            {"+m", Storage::Map, 4, Kind::Nested},
                            {"+s", Storage::Struct, 0, Kind::Nested},
                            {"+ud:", Storage::DenseUnion, 4, Kind::Any},
                            {"+us:", Storage::SparseUnion, 0, Kind::Any},
                            {"+r", Storage::RunEnds, 0, Kind::Any},
                            // Polars has formats of its own for 128-bit integers.
                            {"_pli128", Storage::Signed, 16, Kind::Decimal},
                            {"_plu128", Storage::Fixed, 16, Kind::Decimal}};

/// The name of the schema's extension type, or nothing. DuckDB's own types are `duckdb.NAME`.
std::string extension_name(const ArrowSchema& schema) {
  const std::string_view name = arrow_metadata(schema, "ARROW:extension:name");
  if (name != "arrow.opaque") return std::string(name);
  const std::string_view about = arrow_metadata(schema, "ARROW:extension:metadata");
  if (about.find(quote("DuckDB")) == std::string_view::npos) return "";
  for (const std::string_view own : {"hugeint", "uhugeint", "bignum", "varint"}) {
    if (about.find(quote(own)) != std::string_view::npos) return format("duckdb.{}", own);
  }
  return "";
}

void apply_extension_of_16_bytes(const std::string& extension, ArrowType& type) {
  if (extension == "arrow.uuid") {
    type.storage = Storage::Uuid;
    type.type = {Kind::Text};
  } else if (extension == "duckdb.hugeint") {
    type.storage = Storage::Signed;
    type.type = {Kind::Decimal};
  } else if (extension == "duckdb.uhugeint") {
    type.encoding = Encoding::Unsigned128;
    type.type = {Kind::Decimal};
  }
}

void apply_extension_of_bytes(const std::string& extension, ArrowType& type) {
  if (extension == "duckdb.bignum" || extension == "duckdb.varint") {
    type.encoding = Encoding::BigInteger;
    type.type = {Kind::Decimal};
  } else if (extension == "sluice.number") {
    type.encoding = Encoding::NumberText;
    type.type = {Kind::Any};
  } else if (extension == "arrow.json") {
    type.encoding = Encoding::JsonText;
    type.type = {Kind::Any};
  } else if (extension == "sluice.nested") {
    type.type = {Kind::Nested};
  }
}

void apply_extension_of_signed(const std::string& extension, ArrowType& type) {
  if (extension == "arrow.bool8" && type.width == 1) {
    type.encoding = Encoding::ByteBoolean;
    type.type = {Kind::Boolean};
  } else if (extension == "sluice.nanoseconds" && type.width == 16) {
    type.type = {.kind = Kind::Duration, .scale = 9};
  }
}

/// An extension that is not known, or is not stored as it should be, leaves the type as that of its storage.
void apply_extension(const std::string& extension, ArrowType& type) {
  if (type.storage == Storage::Fixed && type.width == 16) {
    apply_extension_of_16_bytes(extension, type);
  } else if (type.storage == Storage::Offsets || type.storage == Storage::Views) {
    apply_extension_of_bytes(extension, type);
  } else if (type.storage == Storage::Signed) {
    apply_extension_of_signed(extension, type);
  }
}

/// The numbers after a format's prefix, as in `d:19,10`.
std::vector<int> parameters_of(std::string_view code, const Known& known) {
  std::vector<int> numbers;
  for (const std::string& number : split(code.substr(known.prefix.size()), ','))
    numbers.push_back(static_cast<int>(std::strtol(number.c_str(), nullptr, 10)));
  return numbers;
}

void apply_parameters(std::string_view code, const Known& known, ArrowType& type) {
  const std::vector<int> parameters = parameters_of(code, known);
  if (type.is_union()) type.type_codes = parameters;
  if (type.storage == Storage::FixedList) type.list_size = parameters[0];
  if (known.prefix == "w:") type.width = parameters[0];
  if (known.prefix == "d:") {
    // The precision, the scale, and perhaps the bits of an item.
    type.type.scale = static_cast<int16_t>(parameters.at(1));
    if (parameters.size() > 2) type.width = parameters[2] / 8;
  }
  if (type.storage == Storage::Signed && counts_ticks(known.kind)) {
    // As in `tsu:UTC`: the third letter is the unit, and a zone may follow the colon.
    constexpr std::string_view kUnits = "smun";
    type.type.scale = static_cast<int16_t>(3 * kUnits.find(code[2]));
    const bool has_no_zone = code.size() == 4;
    type.type.local = known.kind == Kind::Timestamp && has_no_zone;
  }
}

}  // namespace

std::string_view arrow_metadata(const ArrowSchema& schema, std::string_view key) {
  // The number of pairs, and then each key and each value after its size.
  const char* metadata = schema.metadata;
  if (metadata == nullptr) return {};
  const auto take_size = [&metadata] {
    int32_t size = 0;
    std::memcpy(&size, metadata, sizeof size);
    metadata += sizeof size;
    return static_cast<size_t>(size);
  };
  const auto take_text = [&] {
    const size_t size = take_size();
    metadata += size;
    return std::string_view(metadata - size, size);
  };
  for (size_t pairs = take_size(); pairs > 0; --pairs) {
    const std::string_view name = take_text();
    const std::string_view value = take_text();
    if (name == key) return value;
  }
  return {};
}

ArrowType::ArrowType(const ArrowSchema& schema, int depth)
    : name(escape_bad_bytes(schema.name != nullptr ? schema.name : "")) {
  if (depth > kMaxNesting) fail("column {} is nested deeper than the limit of {}", quote(name), kMaxNesting);
  if (schema.format == nullptr) fail("an Arrow schema has not been filled in");
  if (schema.dictionary != nullptr) {
    ArrowSchema indices = schema;
    indices.dictionary = nullptr;
    storage = Storage::Dictionary;
    children = {ArrowType(indices), ArrowType(*schema.dictionary, depth + 1)};
    type = values().type;
    return;
  }
  const std::string_view code = schema.format;
  const auto* known = std::ranges::find_if(kKnown, [&](const Known& entry) { return code.starts_with(entry.prefix); });
  if (known == std::end(kKnown)) fail("column {} has the unknown Arrow type {}", quote(name), quote(code));
  storage = known->storage;
  width = known->width;
  type.kind = known->kind;
  for (int64_t i = 0; i < schema.n_children; ++i) children.emplace_back(*schema.children[i], depth + 1);
  apply_parameters(code, *known, *this);
  if (code == "_plu128") encoding = Encoding::Unsigned128;
  type.single = storage == Storage::Real && width < 8;
  if (storage == Storage::RunEnds) type = children.at(1).type;
  type.huge = storage == Storage::Unsigned && width == 8;
  if (schema.metadata != nullptr) apply_extension(extension_name(schema), *this);
}

}  // namespace sluice
