#include "history/masked_fields.h"

#include <algorithm>

namespace sluice::history {
namespace {

std::vector<std::string> names_beyond(std::vector<std::string> names, const std::vector<std::string>& known) {
  const Masks masks(known);
  std::erase_if(names, [&](const std::string& name) { return masks.covers(name); });
  return names;
}

}  // namespace

bool touches_any(const Masks& masks, const std::vector<std::string>& columns) {
  return std::ranges::any_of(columns, [&](const std::string& column) { return masks.touches(column); });
}

MaskedFields MaskedFields::of_table(const std::string& table,
                                    const std::map<std::string, std::vector<std::string>>& masks) {
  MaskedFields fields;
  for (const auto& [name, masked] : masks) {
    std::vector<std::string>& list = name == table || !masks.contains(table) ? fields.own : fields.of_others;
    list.insert(list.end(), masked.begin(), masked.end());
  }
  return fields;
}

MaskedFields MaskedFields::with(const MaskedFields& more) const {
  MaskedFields all = *this;
  const MaskedFields further = more.beyond(all);
  all.own.insert(all.own.end(), further.own.begin(), further.own.end());
  all.of_others.insert(all.of_others.end(), further.of_others.begin(), further.of_others.end());
  return all;
}

MaskedFields MaskedFields::beyond(const MaskedFields& applied) const {
  return {names_beyond(own, applied.own), names_beyond(of_others, applied.of_others)};
}

bool MaskedFields::touch_any(const std::vector<std::string>& columns) const {
  return !columns.empty() && (touches_any(Masks(own), columns) || touches_any(Masks(of_others), columns));
}

}  // namespace sluice::history
