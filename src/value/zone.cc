// Time zones. The rules are the standard library's; what is here remembers its answers.
#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "value/time.h"
#include "value/time_cursor.h"
#include "value/zone_names.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kSecondsPerDay = kNanosPerDay / kNanosPerSecond;

/// Within the years that the zone rules can be asked about.
int64_t clamped_seconds(Int128 nanos) {
  constexpr Int128 kFurthest = 300'000'000'000;
  return static_cast<int64_t>(std::clamp(floor_divide(nanos, kNanosPerSecond), -kFurthest, kFurthest));
}

/// The time between two changes of a zone's offset, in seconds.
struct Stretch {
  int64_t begin;
  int64_t end;
  int64_t offset;
  std::string abbreviation;
};

/// Each thread remembers the answers, since the library gives them to one thread at a time.
const Stretch& stretch_at(const void* rules, int64_t utc) {
  thread_local std::map<std::pair<uintptr_t, int64_t>, Stretch> by_end;
  const auto zone = reinterpret_cast<uintptr_t>(rules);
  const auto known = by_end.upper_bound({zone, utc});
  if (known != by_end.end() && known->first.first == zone && known->second.begin <= utc) return known->second;
  // The library's own lock is one that a thread sanitizer cannot see.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  const auto info = static_cast<const chrono::time_zone*>(rules)->get_info(chrono::sys_seconds(chrono::seconds(utc)));
  const int64_t end = info.end.time_since_epoch().count();
  Stretch& stretch = by_end[{zone, end}];
  stretch = {info.begin.time_since_epoch().count(), end, info.offset.count(), info.abbrev};
  return stretch;
}

/// Null if there is no such zone.
const chrono::time_zone* rules_named(std::string_view name) {
  thread_local std::map<std::string, const chrono::time_zone*, std::less<>> found;
  if (const auto known = found.find(name); known != found.end()) return known->second;
  try {
    return found.emplace(name, chrono::locate_zone(name)).first->second;
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

}  // namespace

Zone::Zone(std::string_view name) : name_(name) {
  TimeCursor cursor(name);
  offset_ = cursor.offset();
  if (cursor.done()) return;
  offset_ = 0;
  rules_ = rules_named(name);
  if (rules_ == nullptr) {
    fail("unknown timezone {}: use a name such as Europe/Berlin, or an offset such as +01:00", quote(name));
  }
}

[[gnu::noinline]] Int128 Zone::to_utc(Int128 wall) const {
  if (rules_ == nullptr) return wall - offset_;
  const int64_t seconds = clamped_seconds(wall);
  // No offset is as long as a day. A stretch is left behind once the clocks on both sides of its end have passed it.
  const Stretch* stretch = &stretch_at(rules_, seconds - kSecondsPerDay);
  while (seconds - stretch->offset >= stretch->end) {
    const Stretch& next = stretch_at(rules_, stretch->end);
    if (seconds - next.offset < stretch->end || next.end <= stretch->end) break;
    stretch = &next;
  }
  return wall - Int128{stretch->offset} * kNanosPerSecond;
}

Int128 Zone::to_wall(Int128 utc) const {
  if (rules_ == nullptr) return utc + offset_;
  return utc + Int128{stretch_at(rules_, clamped_seconds(utc)).offset} * kNanosPerSecond;
}

std::optional<Int128> to_utc_by_name(Int128 wall, std::string_view name, const Zone& home) {
  if (name == "UTC" || name == "GMT" || name == "UT" || name == "Z") return wall;
  if (name.find('/') != std::string_view::npos) {
    if (rules_named(name) == nullptr) return std::nullopt;
    return Zone(name).to_utc(wall);
  }
  const chrono::time_zone* rules = rules_named(home.name());
  if (rules == nullptr) return std::nullopt;
  const int64_t seconds = clamped_seconds(wall);
  for (const int64_t near : {seconds - kSecondsPerDay, seconds + kSecondsPerDay}) {
    const Stretch& stretch = stretch_at(rules, near);
    if (stretch.abbreviation == name) return wall - Int128{stretch.offset} * kNanosPerSecond;
  }
  return std::nullopt;
}

}  // namespace sluice
