#include "base/text.h"

#include <simdutf.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "base/fail.h"
#include "base/json_writer.h"

namespace sluice {
namespace {

bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

struct CodePoint {
  int32_t value;  // Negative for a byte that is not UTF-8.
  size_t size;
};

CodePoint first_code_point(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return {text[0], 1};
  int32_t value = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &value);
  return {value, size > 0 ? static_cast<size_t>(size) : 1};
}

bool is_white(int32_t code_point) {
  if (code_point < 0xA0) return code_point == ' ' || (code_point >= 9 && code_point <= 13) || code_point == 0x85;
  const auto category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::string map_code_points(std::string_view text, int32_t (*map)(int32_t)) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const CodePoint next = first_code_point(text);
    uint8_t bytes[4] = {static_cast<uint8_t>(text[0])};
    const size_t size = next.value < 0 ? 1 : utf8proc_encode_char(map(next.value), bytes);
    out.append(reinterpret_cast<const char*>(bytes), size);
    text.remove_prefix(next.size);
  }
  return out;
}

}  // namespace

std::string_view trim_unicode(std::string_view text) {
  while (!text.empty()) {
    const CodePoint first = first_code_point(text);
    if (!is_white(first.value)) break;
    text.remove_prefix(first.size);
  }
  while (!text.empty()) {
    size_t start = text.size() - 1;
    while (start > 0 && continues(text[start])) --start;
    if (!is_white(first_code_point(text.substr(start)).value)) break;
    text = text.substr(0, start);
  }
  return text;
}

size_t count_code_points(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += continues(byte) ? 0 : 1;
  return count;
}

std::string_view first_code_points(std::string_view text, size_t count) {
  size_t started = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (continues(text[at])) continue;
    if (started == count) return text.substr(0, at);
    ++started;
  }
  return text;
}

bool is_utf8(std::string_view text) { return simdutf::validate_utf8(text.data(), text.size()); }

size_t utf8_prefix(std::string_view text) { return simdutf::validate_utf8_with_errors(text.data(), text.size()).count; }

std::string escape_bad_bytes(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t good = utf8_prefix(text);
    out += text.substr(0, good);
    if (good == text.size()) break;
    out += format("\\x{:02x}", static_cast<unsigned char>(text[good]));
    text.remove_prefix(good + 1);
  }
  return out;
}

std::string lower(std::string_view text) { return map_code_points(text, utf8proc_tolower); }
std::string upper(std::string_view text) { return map_code_points(text, utf8proc_toupper); }

std::string compose(std::string_view text) {
  if (simdutf::validate_ascii(text.data(), text.size())) return std::string(text);
  uint8_t* composed = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &composed,
                                 static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(composed, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(composed), size);
}

std::string fold(std::string_view text) { return lower(compose(trim_unicode(text))); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) out.append(i > 0 ? separator : "").append(parts[i]);
  return out;
}

void replace_all(std::string& text, std::string_view part, std::string_view with) {
  std::string replaced;
  size_t copied = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, copied)) {
    replaced.append(text, copied, at - copied).append(with);
    copied = at + part.size();
  }
  if (copied > 0) text = std::move(replaced.append(text, copied));
}

std::string join_words(const std::vector<std::string>& words, std::string_view conjunction) {
  if (words.size() < 2) return join(words, "");
  return format("{} {} {}", join({words.begin(), words.end() - 1}, ", "), conjunction, words.back());
}

std::string counted(uint64_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string grouped(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t group_end = text.size(); group_end > 3; group_end -= 3) text.insert(group_end - 3, ",");
  return text;
}

std::string grouped(uint64_t number, std::string_view noun) {
  return format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string percentage(uint64_t part, uint64_t whole) {
  if (part == 0 || whole == 0) return "0%";
  const auto hundredths = static_cast<uint64_t>((__uint128_t{part} * 20000 + whole) / (__uint128_t{whole} * 2));
  if (hundredths == 0) return "<0.01%";
  if (hundredths == 10000 && part < whole) return ">99.99%";
  if (hundredths % 100 == 0) return format("{}%", hundredths / 100);
  if (hundredths % 10 == 0) return format("{}.{}%", hundredths / 100, hundredths / 10 % 10);
  return format("{}.{:02}%", hundredths / 100, hundredths % 100);
}

std::string quote(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

std::string decode_percent_escapes(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const std::string_view digits = text.substr(1, 2);
    const char* const end = digits.data() + digits.size();
    unsigned char byte = 0;
    const bool is_escape =
        text[0] == '%' && digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace sluice
