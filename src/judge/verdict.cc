#include "judge/verdict.h"

#include <algorithm>

namespace sluice {

bool is_open(const Verdicts& verdicts) {
  for (const std::vector<Verdict>& of_table : verdicts) {
    if (std::ranges::any_of(of_table, &Verdict::closes_gate)) return false;
  }
  return true;
}

Verdicts without_quarantine(Verdicts verdicts, const std::string& reason) {
  for (std::vector<Verdict>& of_table : verdicts) {
    for (Verdict& verdict : of_table) fail_if_quarantined(verdict, reason);
  }
  return verdicts;
}

}  // namespace sluice
