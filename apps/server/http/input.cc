#include "server/http/input.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

constexpr int kDeepest = 8;

std::optional<int64_t> count_in(std::string_view text) {
  int64_t count = 0;
  const char* end = text.data() + text.size();
  const auto [last, problem] = std::from_chars(text.data(), end, count);
  if (problem != std::errc() || last != end || count < 0) return std::nullopt;
  return count;
}

void require_known(const std::string& key, const std::vector<std::string>& keys) {
  if (std::ranges::count(keys, key) > 0) return;
  if (keys.empty()) refuse_key(key, format("unknown key {}; this takes none", quote(key)));
  refuse_key(key, format("unknown key {}; this takes {}", quote(key), join_words(keys)));
}

[[noreturn]] void refuse_repeated(const std::string& key) { refuse_key(key, format("{} is given twice", quote(key))); }

nlohmann::json object_in(const std::string& body, const std::vector<std::string>& keys) {
  std::set<std::string> seen;
  const auto look_at = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& parsed) {
    if (depth > kDeepest) throw HttpError(400, "the body is nested too deeply");
    if (event != nlohmann::json::parse_event_t::key || depth != 1) return true;
    const auto& key = parsed.get_ref<const std::string&>();
    require_known(key, keys);
    if (!seen.insert(key).second) refuse_repeated(key);
    return true;
  };
  nlohmann::json object = nlohmann::json::parse(body, look_at, /*allow_exceptions=*/false);
  if (!object.is_object()) throw HttpError(400, "the body must be a JSON object");
  return object;
}

}  // namespace

Query::Query(const Request& request, const std::vector<std::string>& keys) : request_(request) {
  if (!request.is_for_api()) return;
  std::set<std::string> seen;
  for (const auto& [key, value] : request.query) {
    require_known(key, keys);
    if (!seen.insert(key).second) refuse_repeated(key);
  }
}

std::optional<std::string> Query::text_if_any(const std::string& key) const {
  for (const auto& [name, value] : request_.query) {
    if (name == key) return value;
  }
  return std::nullopt;
}

int64_t Query::number(const std::string& key, int64_t usual, int64_t most) const {
  const std::string given = text(key);
  if (given.empty()) return usual;
  const std::optional<int64_t> count = count_in(given);
  if (!count || *count > most)
    refuse_key(key, format("`{}` must be a whole number from 0 to {}, not {}", key, most, quote(given)));
  return *count;
}

Paging Query::paging(int64_t usual_limit) const {
  return {number("limit", usual_limit, Paging::kLongest), number("offset", 0, Paging::kFarthest)};
}

JsonBody::JsonBody(const Request& request, const std::vector<std::string>& keys)
    : object_(request.body.empty() ? nlohmann::json::object() : object_in(request.body, keys)) {
  // A key that strayed into the query must not be taken for one that was left out.
  if (request.query.empty()) return;
  const std::string& stray = request.query[0].first;
  refuse_key(stray, format("{} is in the query, but this takes only a JSON body", quote(stray)));
}

std::optional<std::string> JsonBody::text_if_any(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  const nlohmann::json& value = object_[key];
  if (value.is_null()) return "";
  if (value.is_number()) return value.dump();
  if (!value.is_string()) refuse_key(key, format("`{}` must be a text", key));
  const auto& text = value.get_ref<const std::string&>();
  if (text.size() > kLongestText) refuse_key(key, format("`{}` is longer than {} bytes", key, kLongestText));
  if (text.find('\0') != std::string::npos) refuse_key(key, format("`{}` holds a NUL", key));
  return text;
}

std::string JsonBody::required_text(const std::string& key) const {
  std::string text = text_if_any(key).value_or("");
  if (trim_unicode(text).empty()) refuse_key(key, format("`{}` is required", key));
  return text;
}

bool JsonBody::is_true(const std::string& key) const {
  if (!has(key)) return false;
  if (!object_[key].is_boolean()) refuse_key(key, format("`{}` must be true or false", key));
  return object_[key].get<bool>();
}

std::vector<int64_t> JsonBody::numbers(const std::string& key) const {
  const std::string refusal = format("`{}` must be a list of 1 to {} whole numbers", key, Paging::kLongest);
  if (!has(key) || !object_[key].is_array()) refuse_key(key, refusal);
  std::vector<int64_t> numbers;
  for (const nlohmann::json& item : object_[key]) {
    const std::optional<int64_t> number = count_in(item.dump());
    if (!number) refuse_key(key, refusal);
    numbers.push_back(*number);
  }
  if (numbers.empty() || std::ssize(numbers) > Paging::kLongest) refuse_key(key, refusal);
  return numbers;
}

int64_t number_in_path(const Request& request, const std::string& name) {
  const std::string& text = request.captures.at(name);
  const std::optional<int64_t> number = count_in(text);
  if (!number) throw HttpError(404, format("{} is not a number", quote(text)), name);
  return *number;
}

}  // namespace sluice::server
