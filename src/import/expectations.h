// The expectations of Great Expectations, and their namesakes in dbt_expectations.
#pragma once

#include <string_view>

#include "import/given.h"

namespace sluice::importing {

/// An entry in a table of another tool's checks.
struct Translation {
  std::string_view name;
  Drafts (*make)(Given&);
};

/// The checks for an expectation such as `expect_column_to_exist`, without its row condition or `mostly`. Throws Error
/// if there are none.
Drafts translate_expectation(std::string_view name, Given& given);

/// From `interval` and `datepart`.
std::string max_age_of(Given& given);

/// Asks that the share of rows that pass be from `least` to `most`.
Draft with_share(Draft draft, const Bound& least, const Bound& most);

}  // namespace sluice::importing
