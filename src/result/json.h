// A Result as JSON, and back.
#pragma once

#include <string>
#include <string_view>

#include "sluice/result.h"

namespace sluice {

enum class JsonForm {
  /// What `--format json` shows and the manual describes. It leaves out some of what other reports need.
  Public,
  /// Every field and every byte, for Sluice to read again. It quotes cells, as the result does.
  Whole,
};

std::string write_result(const Result& result, JsonForm form);

/// Reads the whole form, and passes over keys that it does not know. Throws Error for anything else.
/// The text of a cell is taken as it is, whatever its kind.
Result read_result(std::string_view json);

}  // namespace sluice
