#include "history/present.h"

#include <cstdlib>

#include "base/os/process.h"
#include "base/text.h"
#include "context/run_context.h"
#include "value/time.h"

namespace sluice::history {
namespace {

int64_t seconds_of(const Value& time) { return static_cast<int64_t>(floor_divide(time.exact, kNanosPerSecond)); }

std::string own_name() {
  const char* given = std::getenv("SLUICE_USER");
  return given != nullptr && *given != '\0' ? given : os::account_name();
}

}  // namespace

Present Present::from(const std::string& now, const std::string& user) {
  Present present{.user = escape_bad_bytes(user.empty() ? own_name() : user), .clock = seconds_on_clock()};
  if (!now.empty()) present.named_time = seconds_of(time_named(now));
  present.now = now.empty() ? present.clock : present.named_time;
  return present;
}

int64_t seconds_on_clock() { return seconds_of(clock_now()); }

std::string time_text(int64_t seconds) {
  return to_text(Value::of(Kind::Timestamp, Int128{seconds} * kNanosPerSecond));
}

}  // namespace sluice::history
