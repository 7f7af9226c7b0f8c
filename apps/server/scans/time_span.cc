#include "server/scans/time_span.h"

#include "base/fail.h"
#include "base/text.h"
#include "context/variables.h"
#include "value/time.h"

namespace sluice::server {

TimeSpan TimeSpan::from(const std::string& text, const std::string& name) {
  const Value span = parse_duration(text);
  if (!span.is_fixed_duration() || span.exact < kNanosPerSecond || span.exact > Int128{kNanosPerDay} * 366)
    fail("{} must be a time such as 15m or 6h, from 1s to 366d, not {}", name, quote(text));
  return {std::chrono::milliseconds(static_cast<int64_t>(span.exact / 1'000'000)), text};
}

TimeSpan TimeSpan::from_variable(const char* name, const char* usual) {
  return from(Variables().find(name).value_or(usual), name);
}

}  // namespace sluice::server
