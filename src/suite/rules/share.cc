#include "suite/rules/share.h"

#include <cstdlib>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice {

std::optional<Share> Share::parse(std::string_view typed) {
  // Its product with any count then has at most 38 digits.
  constexpr int kMostDigits = 19;
  Share share{.text = std::string(trim(typed))};
  std::string_view digits = share.text;
  if (share.is_percentage()) digits.remove_suffix(1);
  const Value number = parse_number(digits);
  if (!number.present() || number.exact < 0) return std::nullopt;
  share.fraction = normalise(Value::decimal(number.exact, number.scale + (share.is_percentage() ? 2 : 0)));
  if (share.fraction.exact > power_of_ten(kMostDigits) || std::abs(share.fraction.scale) >= kMostDigits)
    return std::nullopt;
  return share;
}

Share Share::from(const Node& node, bool at_most_all) {
  const std::optional<Share> share = parse(node.as_text());
  const bool may_exceed_all = share && share->is_percentage() && !at_most_all;
  if (!share || (share->exceeds_all() && !may_exceed_all))
    node.fail(format("`{}` must be a share such as 0.995 or 99.5%, not {}", node.key, quote(trim(node.as_text()))));
  return *share;
}

bool Share::exceeds_all() const { return compare_numbers(fraction, Value::integer(1)) > 0; }

Value Share::of(const Value& whole) const {
  const Value amount = multiply_numbers(whole, fraction);
  return amount.present() ? amount : Value::floating(to_double(whole) * to_double(fraction));
}

int Share::compare(const Value& part, const Value& whole) const { return compare_numbers(part, of(whole)); }

}  // namespace sluice
