// What a run may use, and how its work is spread over threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>

#include "sluice/options.h"

namespace sluice {

struct Resources {
  unsigned threads = 1;
  uint64_t memory_limit = uint64_t{1} << 30;
  /// The bytes of a text file that one thread takes at a time. It fits a core's cache beside its field offsets.
  size_t block_bytes = size_t{256} << 10;
  /// The most rows in a batch of a columnar source.
  size_t batch_rows = 4096;
  /// Options::on_progress. Call it through a Heartbeat, and only on the thread that started the run.
  std::function<void(const Progress&)> on_progress;

  /// From the options, the machine, and the tuning variables in CONTRIBUTING.md.
  static Resources from(const Options& options);
};

/// Carries what Resources::on_progress threw out to the caller. No handler for errors on the way can catch it.
struct Cancelled {
  std::exception_ptr reason;
};

/// Runs `work`, and lets out what Options::on_progress threw in it.
template <typename Work>
auto cancellable(Work work) {
  try {
    return work();
  } catch (const Cancelled& cancelled) {
    std::rethrow_exception(cancelled.reason);
  }
}

/// Calls Resources::on_progress about ten times a second, however often it is asked to.
class Heartbeat {
 public:
  Heartbeat(const Resources& resources, std::string table);
  void beat(uint64_t rows);
  void beat_now(uint64_t rows);

 private:
  const Resources& resources_;
  std::string table_;
  int64_t due_;
};

/// Runs `work(worker, stop)` on `workers` threads, of which the caller's is worker 0. When one throws, `stop` becomes
/// true, and the first exception is rethrown once all have ended.
void run_workers(unsigned workers, const std::function<void(unsigned, const std::atomic<bool>&)>& work);

/// Calls `work(worker, index)` for each index below `count`. If several throw, the lowest index wins.
void for_each_index(const Resources& resources, size_t count, const std::function<void(unsigned, size_t)>& work);

}  // namespace sluice
