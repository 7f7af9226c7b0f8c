#include "context/run_context.h"

#include "base/fail.h"
#include "base/text.h"
#include "value/time.h"

namespace sluice {
namespace {

Value now_of(const Options& options) {
  if (options.now.empty()) return clock_now();
  const Value now = parse_moment(options.now, Zone());
  if (!now.present()) fail("`now` must be an ISO 8601 time such as 2027-01-31T08:00:00Z, not {}", quote(options.now));
  return Value::of(Kind::Timestamp, now.exact);
}

}  // namespace

RunContext RunContext::from(const Options& options) {
  return {.variables = Variables(options.vars), .now = now_of(options), .resources = Resources::from(options)};
}

}  // namespace sluice
