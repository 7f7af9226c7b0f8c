#include "history/secrets.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "history/result_texts.h"

namespace sluice::history {
namespace {

/// A shorter value is as likely to be a count or a word of Sluice's own.
constexpr size_t kShortestSecret = 4;

bool is_in_word(const std::string& text, size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// Where `value` stands whole, and not as part of a longer word or number.
void replace_words(std::string& text, const std::string& value, const std::string& with) {
  for (size_t at = text.find(value); at != std::string::npos; at = text.find(value, at + 1)) {
    const bool is_part = (at > 0 && is_in_word(text, at - 1)) || is_in_word(text, at + value.size());
    const bool is_long = value.size() >= 2 * kShortestSecret;
    if (is_part && !is_long) continue;
    text.replace(at, value.size(), with);
    at += with.size() - 1;
  }
}

/// As it is, and as it stands inside the quotes of an expression or a message.
std::set<std::string> spellings_of(const std::string& value) {
  const std::string quoted = quote(value);
  std::set<std::string> spellings = {value, quoted.substr(1, quoted.size() - 2), escape_bad_bytes(value)};
  for (const std::string mark : {"'", "\"", "`"}) {
    std::string doubled = value;
    replace_all(doubled, mark, mark + mark);
    spellings.insert(doubled);
  }
  return spellings;
}

}  // namespace

Result without_secrets(Result result, const std::map<std::string, std::string>& secrets) {
  std::vector<std::pair<std::string, std::string>> longest_first;
  for (const auto& [name, value] : secrets) {
    for (const std::string& spelling : spellings_of(value)) longest_first.emplace_back(name, spelling);
  }
  std::erase_if(longest_first, [](const auto& secret) { return secret.second.size() < kShortestSecret; });
  if (longest_first.empty()) return result;
  std::ranges::stable_sort(longest_first, std::greater(), [](const auto& secret) { return secret.second.size(); });
  rewrite_texts(result, [&](std::string& text) {
    for (const auto& [name, value] : longest_first) replace_words(text, value, format("${{{}}}", name));
  });
  return result;
}

bool has_secret_limits(const TableScan::Check& check, const std::map<std::string, std::string>& secrets) {
  return std::ranges::any_of(check.variables_in_limits,
                             [&](const std::string& name) { return secrets.contains(name); });
}

}  // namespace sluice::history
