// bench_library SUITE FILE: the best seconds of a few calls of sluice::check, then each check's failed rows.
#include <sluice/sluice.h>

#include <algorithm>
#include <chrono>
#include <iostream>

int main(int /*argc*/, char** argv) try {
  using Clock = std::chrono::steady_clock;
  const auto suite = sluice::Suite::from_yaml(argv[1]);
  std::chrono::duration<double> best = std::chrono::hours(1);
  sluice::Result result;
  for (int run = 0; run < 7; ++run) {
    const auto start = Clock::now();
    result = sluice::check(suite, {{.locations = {argv[2]}}});
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  std::cout << best.count();
  for (const sluice::CheckResult& check : result.tables[0].checks) std::cout << ' ' << check.failed_rows.value_or(0);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
