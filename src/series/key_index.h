// A cache of the KeyHashes of batches, with a file for each. One that is absent, stale or damaged is as good as none.
//
// A file has a header, the low halves of all slices, and then the high halves. The header has a digest of what the
// hashes were made from, their kinds, and each slice's count and checksums. It is in the machine's own byte order.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "series/found_batch.h"
#include "series/key_hashes.h"

namespace sluice {

class KeyIndex {
 public:
  enum class Finding : uint8_t { SharesNone, MayShare, Unknown };

  /// With an empty `folder`, it knows nothing and keeps nothing.
  explicit KeyIndex(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// For each of the batches, as their fingerprints say that they are now.
  [[nodiscard]] std::vector<Finding> look_in(std::span<const FoundBatch> batches, const KeySieve& sieve,
                                             const Resources& resources) const;
  /// The hashes may be of more keys than the batch has. It never throws Error.
  void store(const FoundBatch& batch, const KeyHashes& hashes) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const FoundBatch& batch) const;

  std::filesystem::path folder_;
};

}  // namespace sluice
