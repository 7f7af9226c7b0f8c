#include "formats/arrow/plugin/pandas_index.h"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "value/value.h"

namespace sluice {
namespace {

using Json = nlohmann::json;

constexpr char kLabel[] = "pandas";

/// As Python's `len(range(...))`.
uint64_t length_of(Int128 start, Int128 stop, Int128 step) {
  if (step < 0) return length_of(-start, -stop, -step);
  return step == 0 || stop <= start ? 0 : static_cast<uint64_t>((stop - start + step - 1) / step);
}

/// Writing it out again recurses, so what is nested too deeply is left out.
bool is_shallow(int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
  return static_cast<size_t>(depth) <= kMaxNesting;
}

}  // namespace

std::optional<RangeIndex> RangeIndex::of(const arrow::Schema& schema) try {
  const auto& labels = schema.metadata();
  if (!labels || !labels->Contains(kLabel)) return std::nullopt;
  Json pandas = Json::parse(unwrap(labels->Get(kLabel)), is_shallow);
  const Json& indexes = pandas.at("index_columns");
  if (indexes.size() != 1 || !indexes.at(0).is_object()) return std::nullopt;
  const Json& range = indexes.at(0);
  const Json name = range.at("name");
  if (range.at("kind") != "range" || name.is_null()) return std::nullopt;

  RangeIndex index{.start = range.at("start").get<int64_t>(), .step = range.at("step").get<int64_t>()};
  index.rows = length_of(index.start, range.at("stop").get<int64_t>(), index.step);
  const bool name_is_free = name.is_string() && schema.GetAllFieldIndices(name.get<std::string>()).empty();
  index.column = name_is_free ? name.get<std::string>() : "__index_level_0__";
  pandas["index_columns"] = Json::array({index.column});
  pandas.at("columns").push_back({{"name", name},
                                  {"field_name", index.column},
                                  {"pandas_type", "int64"},
                                  {"numpy_type", "int64"},
                                  {"metadata", nullptr}});
  index.description = pandas.dump();
  return index;
} catch (const Json::exception&) {
  return std::nullopt;
}

std::shared_ptr<const arrow::KeyValueMetadata> RangeIndex::relabel(const arrow::KeyValueMetadata& labels) const {
  const auto copy = labels.Copy();
  check(copy->Set(kLabel, description));
  return copy;
}

std::shared_ptr<arrow::Schema> RangeIndex::added_to(const arrow::Schema& schema) const {
  arrow::FieldVector fields = schema.fields();
  fields.push_back(arrow::field(column, arrow::int64()));
  return arrow::schema(fields, relabel(*schema.metadata()));
}

}  // namespace sluice
