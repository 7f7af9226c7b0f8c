#include "result/quarantining.h"

#include <algorithm>

namespace sluice {

bool only_would_quarantine(const Result& result) {
  // Version 1 of the history kept neither a digest of the suite nor a count of the rows set aside.
  const bool would_give_count = result.dry_run || !result.scan.suite_digest.empty();
  return would_give_count && std::ranges::any_of(result.tables, [](const TableResult& table) {
           return !table.quarantined_rows &&
                  std::ranges::count(table.checks, Status::Quarantined, &CheckResult::status) > 0;
         });
}

}  // namespace sluice
