#include "history/result_cache.h"

namespace sluice::history {
namespace {

constexpr size_t kMostBytes = size_t{64} << 20;

}  // namespace

std::shared_ptr<const Result> ResultCache::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->result;
}

void ResultCache::add(const std::string& key, std::shared_ptr<const Result> result, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > kMostBytes || by_key_.contains(key)) return;
  entries_.push_front({key, std::move(result), bytes});
  by_key_[key] = entries_.begin();
  bytes_ += bytes;
  while (bytes_ > kMostBytes) {
    bytes_ -= entries_.back().bytes;
    by_key_.erase(entries_.back().key);
    entries_.pop_back();
  }
}

}  // namespace sluice::history
