#include "value/codes.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {

bool is_all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

bool has_leading_zero(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0' && is_digit(number[1]);
}

bool is_code(std::string_view number) {
  constexpr size_t kShortestTelephone = 8;
  if (has_leading_zero(number)) return true;
  if (number.starts_with('+')) return number.size() >= kShortestTelephone && is_all_digits(number.substr(1));
  const size_t letter = std::ranges::find_if_not(number, is_digit) - number.begin();
  const bool has_exponent = letter > 0 && letter < number.size() && (number[letter] == 'e' || number[letter] == 'E');
  return has_exponent && is_all_digits(number.substr(letter + 1));
}

}  // namespace sluice
