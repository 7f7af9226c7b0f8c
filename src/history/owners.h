// Who owns each table and check, going by the table's last scan.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "history/results.h"

namespace sluice::history {

class Owners {
 public:
  /// It knows of none.
  Owners() = default;
  Owners(const Database& database, const std::vector<Lineage>& lineages, const Reader& reader);

  /// The check's own, or else its table's. Empty if there is neither.
  [[nodiscard]] std::string of_check(int64_t lineage, const std::string& check_id) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  /// By lineage and the check's id, which is empty for the table.
  std::map<std::pair<int64_t, std::string>, std::string> owners_;
};

}  // namespace sluice::history
