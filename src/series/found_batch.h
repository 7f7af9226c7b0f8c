#pragma once

#include <string>

#include "value/batch_name.h"

namespace sluice {

struct FoundBatch {
  NamedBatch named;
  /// It differs once the batch does. One of rows is `ROWS METHOD DIGEST`.
  std::string fingerprint;
};

/// Two digests of rows that were made by different methods, as before and after a mask, compare only by their counts.
bool is_same_batch(const std::string& fingerprint, const std::string& other);

}  // namespace sluice
