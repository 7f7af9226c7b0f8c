#include "base/resources.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/fail.h"
#include "base/os/process.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr unsigned kMaxThreads = 1024;
constexpr int64_t kBeatMilliseconds = 100;

int64_t milliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

/// 0 if it is no unit. `unit` is in capitals.
double bytes_in(const std::string& unit) {
  if (unit.empty() || unit == "B") return 1;
  double decimal = 1;
  double binary = 1;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    decimal *= 1000;
    binary *= 1024;
    if (unit == prefix || unit == prefix + "B") return decimal;
    if (unit == prefix + "IB") return binary;
  }
  return 0;
}

uint64_t parse_bytes(std::string_view text) {
  double amount = 0;
  const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), amount);
  const double bytes = amount * bytes_in(upper(trim(text.substr(rest - text.data()))));
  const bool is_in_range = bytes >= 1 && bytes < 1e18;
  if (problem != std::errc() || !is_in_range)
    fail("the memory limit must be a size such as 512MB or 2GiB, not {}", quote(text));
  return static_cast<uint64_t>(bytes);
}

}  // namespace

Resources Resources::from(const Options& options) {
  static const unsigned cores = os::available_cores();
  static const uint64_t memory = os::available_memory();
  if (options.threads > kMaxThreads) fail("threads must be at most {}", kMaxThreads);
  Resources resources;
  resources.threads = options.threads > 0 ? options.threads : cores;
  resources.memory_limit = options.memory_limit.empty() ? memory / 2 : parse_bytes(options.memory_limit);
  resources.on_progress = options.on_progress;
  if (const char* bytes = std::getenv("SLUICE_BLOCK_BYTES")) {
    resources.block_bytes = std::min<uint64_t>(parse_bytes(bytes), uint64_t{16} << 20);
    resources.batch_rows = std::max<size_t>(resources.block_bytes / 64, 1);
  }
  return resources;
}

Heartbeat::Heartbeat(const Resources& resources, std::string table)
    : resources_(resources), table_(std::move(table)), due_(milliseconds() + kBeatMilliseconds) {}

void Heartbeat::beat(uint64_t rows) {
  if (resources_.on_progress && milliseconds() >= due_) beat_now(rows);
}

void Heartbeat::beat_now(uint64_t rows) {
  if (!resources_.on_progress) return;
  try {
    resources_.on_progress({table_, rows});
  } catch (...) {
    throw Cancelled{std::current_exception()};
  }
  due_ = milliseconds() + kBeatMilliseconds;
}

void run_workers(unsigned workers, const std::function<void(unsigned, const std::atomic<bool>&)>& work) {
  std::atomic<bool> stop = false;
  std::exception_ptr failure;
  const auto guarded = [&](unsigned worker) {
    try {
      work(worker, stop);
    } catch (...) {
      const bool is_first = !stop.exchange(true);
      if (is_first) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    try {
      for (unsigned worker = 1; worker < workers; ++worker) threads.emplace_back(guarded, worker);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // There is no memory for another stack, or no thread is left to this user. Workers claim their work as they go,
      // so those that did start can do it all.
    }
    guarded(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void for_each_index(const Resources& resources, size_t count, const std::function<void(unsigned, size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t failed_at = count;
  std::exception_ptr failure;
  run_workers(std::min<size_t>(resources.threads, count), [&](unsigned worker, const std::atomic<bool>& stop) {
    while (!stop) {
      const size_t index = next++;
      if (index >= count) return;
      try {
        work(worker, index);
      } catch (const Error&) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_at) failure = std::current_exception();
        failed_at = std::min(failed_at, index);
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sluice
