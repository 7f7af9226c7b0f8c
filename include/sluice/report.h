// Turns a Result into text. The functions keep no state, so any thread may call them.
#pragma once

#include <cstddef>
#include <string>

#include "sluice/result.h"

namespace sluice {

enum class Format { Text, Json, Junit, Markdown, Html };

/// How Format::Text is laid out.
struct Terminal {
  /// 0 for a pipe or a file, where lines are not wrapped.
  size_t width = 0;
  bool colour = false;
};

std::string render(const Result& result, Format format, const Terminal& terminal = {});

}  // namespace sluice
