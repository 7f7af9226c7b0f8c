// Reads what a request was given. Each throws HttpError that names the key at fault.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "server/http/message.h"

namespace sluice::server {

/// Which stretch of a list is wanted.
struct Paging {
  static constexpr int64_t kLongest = 1000;
  static constexpr int64_t kFarthest = 1'000'000'000;

  int64_t limit = 100;
  int64_t offset = 0;

  template <typename Item>
  [[nodiscard]] std::vector<Item> of(const std::vector<Item>& all) const {
    const int64_t first = std::min(offset, std::ssize(all));
    return {all.begin() + first, all.begin() + std::min(first + limit, std::ssize(all))};
  }
};

class Query {
 public:
  /// The API refuses any other key, so that a mistyped filter is not taken for none. A page passes over them.
  Query(const Request& request, const std::vector<std::string>& keys);

  /// Unset if the key is absent.
  [[nodiscard]] std::optional<std::string> text_if_any(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key) const { return text_if_any(key).value_or(""); }
  [[nodiscard]] int64_t number(const std::string& key, int64_t usual, int64_t most) const;
  /// From `limit` and `offset`.
  [[nodiscard]] Paging paging(int64_t usual_limit = 100) const;

 private:
  const Request& request_;
};

/// A JSON object. No body at all is an empty one.
class JsonBody {
 public:
  static constexpr size_t kLongestText = 10'000;

  /// Refuses any other key, and any query.
  JsonBody(const Request& request, const std::vector<std::string>& keys);

  [[nodiscard]] bool has(const std::string& key) const { return object_.contains(key); }
  /// Unset if the key is absent, and empty if it is null. A number is taken as its digits.
  [[nodiscard]] std::optional<std::string> text_if_any(const std::string& key) const;
  /// Refuses one that is absent or blank.
  [[nodiscard]] std::string required_text(const std::string& key) const;
  [[nodiscard]] bool is_true(const std::string& key) const;
  [[nodiscard]] std::vector<int64_t> numbers(const std::string& key) const;

 private:
  nlohmann::json object_;
};

/// What `read` makes of a word that was given for `key`, whose fault its Error is.
template <typename Read>
auto word_for(const std::string& key, std::string_view word, Read read) {
  try {
    return read(word);
  } catch (const Error& error) {
    refuse_key(key, error.what());
  }
}

/// A capture that numbers a scan, an anomaly or a waiver. What is no number is not found.
int64_t number_in_path(const Request& request, const std::string& name = "id");

}  // namespace sluice::server
