// Stored results that have been parsed already, for a process that reads the same ones again and again.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "sluice/result.h"

namespace sluice::history {

/// Any thread may use it. A key names one text for ever, so nothing in it can be out of date.
class ResultCache {
 public:
  /// Null if it does not have it.
  std::shared_ptr<const Result> find(const std::string& key);
  /// `bytes` is the length of its JSON. Those that were used longest ago make room.
  void add(const std::string& key, std::shared_ptr<const Result> result, size_t bytes);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const Result> result;
    size_t bytes = 0;
  };

  std::mutex mutex_;
  /// The one that was used last is first.
  std::list<Entry> entries_;
  std::map<std::string, std::list<Entry>::iterator> by_key_;
  size_t bytes_ = 0;
};

}  // namespace sluice::history
