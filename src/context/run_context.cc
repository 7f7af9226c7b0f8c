#include "context/run_context.h"

#include "base/fail.h"
#include "base/text.h"
#include "value/time.h"

namespace sluice {

Value time_named(const std::string& now) {
  if (now.empty()) return clock_now();
  const Value time = parse_moment(now, Zone());
  if (!time.present()) fail("`now` must be an ISO 8601 time such as 2027-01-31T08:00:00Z, not {}", quote(now));
  return Value::of(Kind::Timestamp, time.exact);
}

RunContext RunContext::from(const Options& options) {
  return {.variables = Variables(options.vars), .now = time_named(options.now), .resources = Resources::from(options)};
}

}  // namespace sluice
