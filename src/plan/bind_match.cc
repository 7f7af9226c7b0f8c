#include "plan/bind_match.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/typing.h"
#include "measure/match.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// One table's columns, and which of them are still to be compared.
class Columns {
 public:
  explicit Columns(const Binder& binder) : all_(binder.columns()), index_(all_) {
    for (size_t position = 0; position < all_.size(); ++position) {
      if (!all_[position].child) left_.insert(position);
    }
  }

  [[nodiscard]] const std::set<size_t>& left() const { return left_; }
  [[nodiscard]] const std::string& name(size_t position) const { return all_[position].name; }
  [[nodiscard]] std::vector<size_t> matching(const std::string& field) const { return index_.matching(field); }

  /// Returns its name as the table spells it.
  const std::string& take(const std::string& field) {
    const size_t position = index_.find(field);
    left_.erase(position);
    return name(position);
  }

  /// False if there is no such column.
  bool ignore(const std::string& field) {
    const std::vector<size_t> found = matching(field);
    for (const size_t position : found) {
      if (all_[position].child) fail("`ignore` takes whole columns, and {} lies inside one", quote(field));
      left_.erase(position);
    }
    return !found.empty();
  }

  [[nodiscard]] std::vector<std::string> names_left() const {
    std::vector<std::string> names;
    for (const size_t position : left_) names.push_back(name(position));
    return names;
  }

 private:
  const std::vector<Column>& all_;
  ColumnIndex index_;
  std::set<size_t> left_;
};

/// The column of `theirs` that is left and has the name of one of `ours`, unless it is more like another of those.
std::optional<size_t> counterpart_of(size_t position, const Columns& ours, const Columns& theirs) {
  for (const size_t candidate : theirs.matching(ours.name(position))) {
    const bool is_mutual = std::ranges::count(ours.matching(theirs.name(candidate)), position) > 0;
    if (is_mutual && theirs.left().contains(candidate)) return candidate;
  }
  return std::nullopt;
}

/// `value` as the kind of a column that has a type, where that can be settled before any row is read.
ExprPtr converted_to_meet(const ExprPtr& value, Kind other, Binder& binder) {
  const Kind own = kind_of(value);
  if (own == Kind::Date && other == Kind::Timestamp) return binder.require(value, other);
  const bool other_is_typed = !is_open(other) && !has_bytes(other);
  // What is known to be text is not the number 7 if it is `007`, so it is read cell by cell.
  const bool yields =
      own == Kind::Cell || (own == Kind::Any && !is_exact(other)) || (own == Kind::Text && !is_number(other));
  if (!other_is_typed || !yields) return value;
  return binder.require(value, other == Kind::Integer ? kAnyNumber : other);
}

bool could_be_equal(Kind a, Kind b) { return is_open(a) || is_open(b) || family_of(a) == family_of(b); }

/// Whether the expression reads the column as another kind than its own.
bool converts(const ExprPtr& read, const std::string& name, Binder& binder) {
  return read->op == Op::Read && kind_of(read) != kind_of(binder.bind(column(name)));
}

void add_values(Match& match, const MatchTerms::Pair& names, Binder& ours, Binder& theirs) {
  const ExprPtr our_value = ours.bind(column(names.ours));
  const ExprPtr their_value = theirs.bind(column(names.theirs));
  const Kind a = kind_of(our_value);
  const Kind b = kind_of(their_value);
  if (!could_be_equal(a, b)) {
    fail(
        "cannot compare {} ({}) with that of {} ({}); `types` can read both as one type, and `ignore` can leave it out",
        names.ours, to_string(a), match.other.name, to_string(b));
  }
  match.values.push_back(converted_to_meet(our_value, b, ours));
  match.other.values.push_back(converted_to_meet(their_value, a, theirs));
}

}  // namespace

void bind_compared_columns(Match& match, Binder& ours, Binder& theirs) {
  MatchTerms terms = *match.terms;
  Columns our_columns(ours);
  Columns their_columns(theirs);
  for (size_t i = 0; i < match.keys.size(); ++i) {
    terms.keys.push_back({our_columns.take(column_names(match.keys[i]).at(0)),
                          their_columns.take(column_names(match.other.keys[i]).at(0))});
  }
  for (const std::string& field : terms.ignored) {
    const bool is_ours = our_columns.ignore(field);
    const bool is_theirs = their_columns.ignore(field);
    if (!is_ours && !is_theirs)
      fail("`ignore` names {}, which is a column of neither table{}", quote(field),
           offer_near_column(ours.columns(), field));
  }
  for (const size_t position : std::set(our_columns.left())) {
    const std::optional<size_t> counterpart = counterpart_of(position, our_columns, their_columns);
    if (!counterpart) continue;
    terms.values.push_back(
        {our_columns.take(our_columns.name(position)), their_columns.take(their_columns.name(*counterpart))});
    add_values(match, terms.values.back(), ours, theirs);
  }
  const auto note_conversions = [&](MatchTerms::Pair& pair, const ExprPtr& our_side, const ExprPtr& their_side) {
    pair.ours_yields = converts(our_side, pair.ours, ours);
    pair.theirs_yields = converts(their_side, pair.theirs, theirs);
  };
  for (size_t i = 0; i < terms.keys.size(); ++i) note_conversions(terms.keys[i], match.keys[i], match.other.keys[i]);
  for (size_t i = 0; i < terms.values.size(); ++i)
    note_conversions(terms.values[i], match.values[i], match.other.values[i]);
  terms.only_ours = our_columns.names_left();
  terms.only_theirs = their_columns.names_left();
  match.terms = std::make_shared<const MatchTerms>(std::move(terms));
}

}  // namespace sluice
