#include "plan/masks.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace sluice {
namespace {

std::string path_of(std::string_view column) {
  std::string path;
  for (const std::string& name : split(column, '.')) path += fold(name) + ".";
  return path;
}

void redact(const Masks& masks, const std::string& path, nlohmann::ordered_json& value) {
  if (masks.covers(path)) {
    value = kMasked;
  } else if (value.is_object()) {
    for (const auto& [key, child] : value.items()) redact(masks, path + "." + key, child);
  } else if (value.is_array()) {
    for (auto& item : value) redact(masks, path, item);
  }
}

}  // namespace

Masks::Masks(const std::vector<std::string>& fields) {
  for (const std::string& field : fields) paths_.push_back(path_of(field));
}

bool Masks::covers(std::string_view column) const {
  return !empty() && std::ranges::any_of(
                         paths_, [own = path_of(column)](const std::string& path) { return own.starts_with(path); });
}

bool Masks::touches(std::string_view column) const {
  return !empty() && std::ranges::any_of(paths_, [own = path_of(column)](const std::string& path) {
    return own.starts_with(path) || path.starts_with(own);
  });
}

Cell Masks::show(const std::string& column, const Value& value) const {
  if (!touches(column)) return to_cell(value);
  if (!covers(column) && value.missing()) return {};
  if (!covers(column) && value.kind == Kind::Nested) {
    auto parsed = nlohmann::ordered_json::parse(value.text(), nullptr, false);
    if (!parsed.is_discarded()) {
      redact(*this, column, parsed);
      return {Cell::Kind::Json, parsed.dump()};
    }
  }
  return {Cell::Kind::Masked, std::string(kMasked)};
}

}  // namespace sluice
