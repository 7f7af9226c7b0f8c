#pragma once

#include <cstdint>
#include <vector>

#include "sluice/error.h"
#include "table/source.h"

namespace sluice {

/// What a query returns, from whichever database.
struct QueryAnswer {
  uint64_t count = 0;
  std::vector<Record> first;
};

/// A database refused a query or could not finish it. The words are its own.
class QueryFailure : public Error {
 public:
  using Error::Error;
};

}  // namespace sluice
