#include "formats/arrow/wide_number.h"

#include <algorithm>
#include <ranges>

#include "base/fail.h"

namespace sluice {
namespace {

void drop_leading_zeros(std::u32string& magnitude) {
  while (!magnitude.empty() && magnitude.back() == 0) magnitude.pop_back();
}

/// Divides in place, and gives the remainder.
uint32_t divide(std::u32string& magnitude, uint32_t divisor) {
  uint64_t rest = 0;
  for (char32_t& word : magnitude | std::views::reverse) {
    rest = rest << 32 | word;
    word = static_cast<char32_t>(rest / divisor);
    rest %= divisor;
  }
  drop_leading_zeros(magnitude);
  return static_cast<uint32_t>(rest);
}

bool fits_in_127_bits(const std::u32string& magnitude) {
  return magnitude.size() < 4 || (magnitude.size() == 4 && (magnitude.back() >> 31) == 0);
}

void invert(std::string& bytes) {
  for (char& byte : bytes) byte = static_cast<char>(~byte);
}

bool has_top_bit(char byte) { return (static_cast<uint8_t>(byte) >> 7) != 0; }

}  // namespace

WideNumber WideNumber::from_unsigned(std::string_view bytes) {
  WideNumber number;
  number.magnitude_.resize((bytes.size() + 3) / 4);
  std::ranges::copy(bytes, reinterpret_cast<char*>(number.magnitude_.data()));
  drop_leading_zeros(number.magnitude_);
  return number;
}

WideNumber WideNumber::from_signed(std::string_view bytes, int scale) {
  const bool negative = has_top_bit(bytes.back());
  std::string negated;
  if (negative) {
    negated = bytes;
    invert(negated);
    // Adds 1.
    for (char& byte : negated) {
      byte = static_cast<char>(byte + 1);
      if (byte != 0) break;
    }
  }
  WideNumber number = from_unsigned(negative ? negated : bytes);
  number.negative_ = negative;
  number.scale_ = scale;
  return number;
}

WideNumber WideNumber::from_duckdb(std::string_view bytes) {
  constexpr size_t kHeader = 3;
  if (bytes.size() <= kHeader) fail("a value of DuckDB's BIGNUM type is damaged");
  const bool negative = !has_top_bit(bytes.front());
  std::string magnitude(bytes.rbegin(), bytes.rend() - kHeader);
  if (negative) invert(magnitude);
  WideNumber number = from_unsigned(magnitude);
  number.negative_ = negative;
  return number;
}

Value WideNumber::value() const {
  std::u32string magnitude = magnitude_;
  int scale = scale_;
  for (; !fits_in_127_bits(magnitude); --scale) {
    const uint32_t last_digit = divide(magnitude, 10);
    if (last_digit != 0 || scale == INT16_MIN) return Value::unreadable(Fault::Overflow);
  }
  Int128 digits = 0;
  for (const char32_t word : magnitude | std::views::reverse) digits = digits << 32 | word;
  return Value::decimal(negative_ ? -digits : digits, scale);
}

std::string WideNumber::text() const {
  std::u32string magnitude = magnitude_;
  // It is built backwards.
  std::string text(std::max(-scale_, 0), '0');
  while (!magnitude.empty()) text += static_cast<char>('0' + divide(magnitude, 10));
  const size_t places = std::max(scale_, 0);
  text.resize(std::max(text.size(), places + 1), '0');
  text.insert(places, ".");
  text.erase(0, text.find_first_not_of('0'));
  if (text.starts_with('.')) text.erase(0, 1);
  if (negative_) text += '-';
  std::ranges::reverse(text);
  return text;
}

}  // namespace sluice
