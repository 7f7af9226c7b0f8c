#include "store/commit_lock.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace sluice {
namespace {

std::unique_ptr<PlaceLock> wait_for_lock(const Place& place, Heartbeat& heartbeat) {
  // Polled, so that the run can be cancelled while it waits.
  while (true) {
    std::unique_ptr<PlaceLock> lock = store_of(place).try_to_lock(place);
    if (lock) return lock;
    heartbeat.beat(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

CommitLock::CommitLock(std::vector<Place> places, const Resources& resources) {
  std::ranges::sort(places, {}, &Place::target);
  Heartbeat heartbeat(resources, "");
  for (const Place& place : places) locks_.push_back(wait_for_lock(place, heartbeat));
}

void CommitLock::mark_begun() {
  for (const auto& lock : locks_) lock->set_mark(true);
}

void CommitLock::mark_not_begun() {
  for (const auto& lock : locks_) lock->set_mark(lock->was_marked());
}

void CommitLock::mark_finished() {
  for (const auto& lock : locks_) lock->set_mark(false);
}

}  // namespace sluice
