// Turns conditions in the language of pandas' `DataFrame.query` into SQL.
#pragma once

#include <string>
#include <string_view>

namespace sluice::importing {

/// Throws Error for what no filter can say.
std::string from_pandas_query(std::string_view text);

/// Two pieces of SQL compared by one of Python's signs, and as in pandas, where a missing value differs from
/// everything.
std::string pandas_comparison(const std::string& left, const std::string& sign, const std::string& right);

}  // namespace sluice::importing
