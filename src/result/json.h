// A Result as JSON, and back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "result/change.h"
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

/// The same two for the parts that are stored or shown apart from a result: Extent, Snapshot, and a vector of
/// FailedCheck, of SourceRecord, of Change or of texts.
template <typename Part>
std::string write_part(const Part& part, JsonForm form = JsonForm::Whole);
template <typename Part>
Part read_part(std::string_view json);

}  // namespace sluice
