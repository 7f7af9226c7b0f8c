#include "series/found_batch.h"

#include "base/text.h"

namespace sluice {

bool is_same_batch(const std::string& fingerprint, const std::string& other) {
  if (fingerprint == other) return !fingerprint.empty();
  const std::vector<std::string> parts = split(fingerprint, ' ');
  const std::vector<std::string> others = split(other, ' ');
  return parts.size() == 3 && others.size() == 3 && parts[0] == others[0] && parts[1] != others[1];
}

}  // namespace sluice
