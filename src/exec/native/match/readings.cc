#include "exec/native/match/readings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "exec/native/keys/untyped_keys.h"
#include "exec/native/match/floats.h"
#include "value/codes.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// Says what stands for a cell in place of what it was read as, if anything does.
class Corrector {
 public:
  Corrector(const Expr& reading, const Expr& partner)
      : kind_(reading.type.kind),
        is_of_typed_numbers_(is_exact(reading.args[0]->type.kind)),
        single_(partner.type.single),
        locale_(*reading.locale) {}

  /// A quick answer for the usual cells of a text file. False if they need a closer look.
  [[nodiscard]] bool is_plain(std::string_view text, const Vector& read, size_t row) const {
    if (kind_ == Kind::Boolean || text.empty()) return false;
    if (is_code_beside(text, kind_)) return false;
    if (kind_ != Kind::Float) return true;
    const bool is_read = read.states == nullptr || read.states[row] == kPresent;
    return is_read && !single_ && read.layout == Layout::Floats && is_plain_double(text, read.floats()[row]);
  }

  [[nodiscard]] std::optional<Value> correct(const Value& cell, const Value& read) const {
    if (!read.present()) return kind_ == Kind::Float && !read.missing() ? infinity_spelled_by(cell) : std::nullopt;
    if (kind_ == Kind::Boolean) return stands_for_boolean(cell) ? std::nullopt : std::optional(cell);
    if (is_text(cell.kind) && is_code_beside(cell.text(), kind_)) return cell;
    if (kind_ != Kind::Float || cell.kind == Kind::Float) return std::nullopt;
    return correct_float(cell, read);
  }

 private:
  static bool is_plain_double(std::string_view text, double real) {
    if (text.size() <= std::numeric_limits<double>::digits10) return std::isnormal(real);
    std::array<char, 32> shortest{};
    return text == std::string_view(shortest.data(), fmt::format_to(shortest.data(), "{}", real));
  }

  static bool stands_for_boolean(const Value& cell) {
    if (cell.kind == Kind::Boolean || cell.kind == Kind::Cell) return true;
    return cell.kind == Kind::Text && is_true_or_false(cell.text());
  }

  [[nodiscard]] std::optional<Value> correct_float(const Value& cell, const Value& read) const {
    Arena unused;
    const Value exact = read_as(cell, kAnyNumber, locale_, unused);
    const Value real = single_ ? Value::floating(static_cast<float>(read.real), true) : read;
    const bool is_same = is_of_typed_numbers_ ? float_keeps(real, exact) : float_prints_as(real, exact);
    if (!is_same) return exact;
    return single_ ? std::optional(real) : std::nullopt;
  }

  Kind kind_;
  bool is_of_typed_numbers_;
  bool single_;
  const Locale& locale_;
};

}  // namespace

bool is_code_beside(std::string_view text, Kind number) {
  // `1e16` is how some write a float.
  return number == Kind::Float ? has_leading_zero(trim(text)) : is_code(trim(text));
}

bool is_true_or_false(std::string_view text) {
  const std::string word = lower(trim(text));
  return word == "true" || word == "false";
}

const Vector& read_without_loss(const Expr& reading, const Expr& partner, Evaluator& evaluator, size_t count,
                                VectorStore& store) {
  const Vector& read = evaluator.values(reading);
  const bool reads_words = reading.type.kind == Kind::Boolean && reading.args[0]->type.kind != Kind::Cell;
  if (!is_number(reading.type.kind) && !reads_words) return read;
  const Vector& cells = evaluator.values(*reading.args[0]);
  const Corrector corrector(reading, partner);
  Value* items = nullptr;
  uint8_t* states = nullptr;
  for (size_t row = 0; row < count; ++row) {
    if (cells.layout == Layout::Texts && corrector.is_plain(cells.texts()[row], read, row)) continue;
    const std::optional<Value> corrected = corrector.correct(cells.at(row), read.at(row));
    if (!corrected) continue;
    if (items == nullptr) {
      items = store.items<Value>(count);
      states = store.copy_states(read, count);
      for (size_t each = 0; each < count; ++each) items[each] = read.at(each);
    }
    items[row] = *corrected;
    states[row] = kPresent;
  }
  if (items == nullptr) return read;
  store.vector = {read.type, Layout::Values, items, states};
  return store.vector;
}

const Vector& type_keys_without_loss(const Vector& values, size_t count, const Expr& key, const Expr& partner,
                                     VectorStore& store) {
  const Vector& typed = type_keys(values, count, key, partner, Spellings::Plain, store);
  if (typed.layout != Layout::Values) return typed;
  const bool both_know_text = key.type.kind == Kind::Any && partner.type.kind == Kind::Any;
  // Those that type_keys() has just written.
  auto* items = store.items<Value>(count);
  for (size_t row = 0; row < count; ++row) {
    const Value cell = values.at(row);
    if (!is_number(items[row].kind) || is_number(cell.kind)) continue;
    if (cell.kind == Kind::Boolean || both_know_text) {
      items[row] = cell;
    } else if (is_true_or_false(cell.text())) {
      items[row] = Value::boolean(items[row].exact != 0);
    }
  }
  return typed;
}

}  // namespace sluice
