#include "history/keeping.h"

#include <algorithm>

namespace sluice::history {
namespace {

constexpr int64_t kSecondsOfService = int64_t{30} * 86'400;

}  // namespace

Keeping::Keeping(std::optional<int64_t> said, bool of_service)
    : seconds(said.value_or(of_service ? kSecondsOfService : 0)), by_service(of_service) {}

int64_t shorten_keeping(const Database& database, const Lineage& lineage, std::optional<int64_t> said) {
  int64_t longest = 0;
  for (const bool by_service : {false, true}) {
    const int64_t seconds = Keeping(said, by_service).seconds;
    longest = std::max(longest, seconds);
    if (seconds >= lineage.keep_seconds) continue;
    database(R"(
      UPDATE kept_rows SET ends_at = ends_at - seconds + ?3, ends_by_clock = ends_by_clock - seconds + ?3, seconds = ?3
      WHERE lineage = ?1 AND by_service = ?2 AND seconds > ?3)",
             lineage.id, by_service, seconds);
  }
  return std::min(lineage.keep_seconds, longest);
}

}  // namespace sluice::history
