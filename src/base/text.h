// Small operations on UTF-8 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline bool is_space(char c) { return c == ' ' || c == '\t'; }

/// Without the spaces and tabs around it.
inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Without the Unicode white space around it.
std::string_view trim_unicode(std::string_view text);

size_t count_code_points(std::string_view text);
/// The first `count` code points.
std::string_view first_code_points(std::string_view text, size_t count);

bool is_utf8(std::string_view text);
/// The offset of the first byte that is not UTF-8, or the size.
size_t utf8_prefix(std::string_view text);
/// With each byte that is not UTF-8 spelled `\xNN`.
std::string escape_bad_bytes(std::string_view text);

std::string lower(std::string_view text);
std::string upper(std::string_view text);
/// Normalisation form C.
std::string compose(std::string_view text);
/// Equal for texts that differ only by case, Unicode form or the space around them.
std::string fold(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// `part` must not be empty.
void replace_all(std::string& text, std::string_view part, std::string_view with);
/// `a`, `a and b`, `a, b and c`.
std::string join_words(const std::vector<std::string>& words, std::string_view conjunction = "and");
/// `1 row`, `2 rows`.
std::string counted(uint64_t count, std::string_view noun);
/// `1,234,567`.
std::string grouped(uint64_t number);
/// `1 row`, `1,234 rows`.
std::string grouped(uint64_t number, std::string_view noun);
/// `part` of `whole` with at most two decimals, and never a false `0%` or `100%`.
std::string percentage(uint64_t part, uint64_t whole);
/// A double-quoted string that is valid in both JSON and YAML.
std::string quote(std::string_view text);

/// With each `%NN` replaced by that byte, which need not leave it UTF-8. Any other `%` stays.
std::string decode_percent_escapes(std::string_view text);

/// `; did you mean X?` with the nearest of `names`, or nothing if there are none.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names);

/// The text with the password of each URL in it taken out.
std::string hide_passwords(std::string_view text);

}  // namespace sluice
