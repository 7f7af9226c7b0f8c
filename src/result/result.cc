#include "sluice/result.h"

#include <algorithm>

#include "base/assert.h"

namespace sluice {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::Passed:
      return "passed";
    case Status::Failed:
      return "failed";
    case Status::Warned:
      return "warned";
    case Status::Quarantined:
      return "quarantined";
    case Status::Error:
      return "error";
    case Status::NoRows:
      return "no_rows";
    case Status::Waived:
      return "waived";
    case Status::Learning:
      return "learning";
  }
  unreachable();
}

uint64_t CheckResult::count(std::string_view key) const {
  const auto found = std::ranges::find(counts, key, [](const auto& entry) { return std::string_view(entry.first); });
  return found != counts.end() ? found->second : 0;
}

bool Result::errors_are_explained() const {
  const auto has_own_error = [](const CheckResult& check) {
    return !check.error.empty() && check.explained_by.empty();
  };
  if (!std::ranges::all_of(scans, &Result::errors_are_explained)) return false;
  return error.empty() && std::ranges::none_of(tables, [&](const TableResult& table) {
           return !table.error.empty() || std::ranges::any_of(table.checks, has_own_error);
         });
}

std::vector<std::string> Result::errors() const {
  std::vector<std::string> all;
  const auto add = [&all](const std::string& reason) {
    if (!reason.empty() && std::ranges::find(all, reason) == all.end()) all.push_back(reason);
  };
  add(error);
  for (const TableResult& table : tables) {
    add(table.error);
    for (const CheckResult& check : table.checks) add(check.error);
  }
  for (const Result& each : scans) std::ranges::for_each(each.errors(), add);
  return all;
}

int Result::exit_status() const {
  if (!errors().empty()) return 2;
  return success ? 0 : 1;
}

}  // namespace sluice
