// Zone's remembered offsets against the standard library's own answers.
#include <gtest/gtest.h>

#include <chrono>
#include <random>

#include "value/time.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

TEST(Zone, AgreesWithTheLibraryAroundEachChange) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    for (const char* name : {"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Etc/GMT+5"}) {
      const Zone zone(name);
      const chrono::time_zone& rules = *chrono::locate_zone(name);
      const chrono::sys_seconds moment(chrono::seconds(random() % 2'200'000'000));
      const auto change = std::min(rules.get_info(moment).end, moment + chrono::days(400)).time_since_epoch();
      for (auto at = change - chrono::hours(15); at <= change + chrono::hours(15); at += chrono::minutes(30)) {
        for (const chrono::seconds time : {at - chrono::seconds(1), at}) {
          const Int128 nanos = Int128{time.count()} * kNanosPerSecond;
          ASSERT_EQ(static_cast<int64_t>((zone.to_wall(nanos) - nanos) / kNanosPerSecond),
                    rules.get_info(chrono::sys_seconds(time)).offset.count());
          ASSERT_EQ(static_cast<int64_t>((nanos - zone.to_utc(nanos)) / kNanosPerSecond),
                    rules.get_info(chrono::local_seconds(time)).first.offset.count());
        }
      }
    }
  }
}

}  // namespace
}  // namespace sluice
