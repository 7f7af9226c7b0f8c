#include "suite/to_filter.h"

namespace sluice {
namespace {

constexpr std::string_view kFilterOpening = " (compared with records where ";

}  // namespace

std::optional<ToFilter> to_filter_of(const Check& check) {
  if (check.spec.arguments.find(kToFilter) == nullptr) return std::nullopt;
  for (const Measure& measure : check.claim.measures) {
    if (!measure.table_name.empty() && measure.filter) return ToFilter{measure.table_name, measure.filter};
    for (const OtherTable* other : measure.others()) {
      if (other->filter) return ToFilter{other->name, other->filter};
    }
  }
  return std::nullopt;
}

void set_to_filter_text(Check& check, std::string_view text) {
  check.claim.message_end = format("{}{})", kFilterOpening, text);
}

std::string to_filter_text(const Check& check) {
  const std::string& end = check.claim.message_end;
  return end.starts_with(kFilterOpening) ? end.substr(kFilterOpening.size(), end.size() - kFilterOpening.size() - 1)
                                         : "";
}

}  // namespace sluice
