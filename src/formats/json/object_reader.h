#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/buffer.h"
#include "formats/json/near_keys.h"
#include "value/value.h"

namespace sluice {

/// A key of the objects being read, with the keys below it.
struct JsonField {
  std::string key;
  /// The keys from the top, joined by dots.
  std::string path;
  int depth = 0;
  const JsonField* parent = nullptr;
  std::vector<std::unique_ptr<JsonField>> children;
  /// Whether to read its value, which is then left here until the next object that has the key.
  bool wanted = false;
  Value value;
  /// Its position among the columns of a scan, if it is one.
  size_t column = 0;
  /// The reader's count of objects when it last met this key.
  uint64_t met_in = 0;

  JsonField& add(std::string_view child);
  /// From now on, a field below this one is unreadable in an object that lacks its key but has one near to it.
  void watch_near_keys();

 private:
  friend class JsonObjectReader;
  [[nodiscard]] JsonField* find(std::string_view child) const;

  std::unordered_map<std::string_view, JsonField*> by_key_;  // Only once there are many.
  uint64_t key_sizes_ = 0;                                   // A bit for each, which rules out most other keys at once.
  std::unique_ptr<NearKeys> near_keys_;                      // Of the children, if they are watched.
  bool has_twin_ = false;                                    // Whether its key is near that of another watched field.
};

/// Reads JSON objects with simdjson, validating the whole of each and keeping numbers exactly as they are written.
class JsonObjectReader {
 public:
  enum class Outcome { kRead, kMalformed, kTooDeep };

  JsonObjectReader();
  ~JsonObjectReader();

  /// Sets the values of the wanted fields under `root`. `text` may be read 64 bytes past its end.
  Outcome read(std::string_view text, JsonField& root, Arena& arena);

  /// The same for lines that follow one another, indexed in one pass, calling `take(line)` after each. False, perhaps
  /// after some calls, unless each line is exactly one valid object.
  bool read_lines(std::span<const std::string_view> lines, JsonField& root, Arena& arena,
                  const std::function<void(size_t)>& take);

  /// If set, asked whether to add a key that `parent` does not have yet. Added fields are wanted.
  std::function<bool(const JsonField& parent, std::string_view key)> admits;
  /// If set, gains each field that an object has, once, and a parent before its children.
  std::vector<JsonField*>* met = nullptr;
  /// Set once a field has been unreadable for a key near to its own.
  bool met_near_key = false;

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace sluice
