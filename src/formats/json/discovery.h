// Learns the columns of a JSON file from its records.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/json/object_reader.h"
#include "store/file.h"
#include "table/source.h"

namespace sluice {

/// The keys that lead to a column, from the top.
using KeyPath = std::vector<std::string>;

/// The work for a record is in proportion to its own keys, however many others have been seen.
class Discovery {
 public:
  Discovery(const File& file, const OpenRequest& open_request);

  void see(std::string_view record);
  /// Whether each field that the suite names has been met with a value.
  [[nodiscard]] bool has_every_field();
  /// With no object to say otherwise, each field is there and has no value.
  void assume_fields();

  std::vector<Column> columns;
  std::vector<KeyPath> paths;
  bool any_valid = false;

 private:
  [[nodiscard]] bool admits(const JsonField& parent, std::string_view key) const;
  [[nodiscard]] bool is_masked(const std::string& path) const;
  size_t position_of(const JsonField& field);
  [[nodiscard]] bool has_value(const std::string& field) const;

  const File& file_;
  std::vector<std::string> fields_;
  /// How many of `fields_`, from the first, have been met.
  size_t fields_met_ = 0;
  // Folded paths with a dot after each name.
  std::set<std::string> named_;
  std::unordered_set<std::string> masked_;

  JsonObjectReader reader_;
  JsonField root_;
  Arena arena_;
  std::vector<JsonField*> met_;
  std::unordered_map<const JsonField*, size_t> positions_;
  std::unordered_map<std::string, std::vector<size_t>> by_folded_name_;
};

}  // namespace sluice
