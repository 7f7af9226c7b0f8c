// The elements of lists. An EachElement has two arguments: the list, and a predicate of an Element. Expr::text of both
// is the whole field, as in `items[].sku`. As the key of a Lookup, its second argument is the value to look for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "expr/expr.h"
#include "table/list_field.h"

namespace sluice {

/// Unbound: whether `predicate`, whose one column is the list field, holds for each element. `type` is theirs.
ExprPtr for_each_element(const ExprPtr& predicate, const std::string& field, const Type& type);

/// The Truth of an EachElement, from those of the elements. It is unknown if none is asserted.
uint8_t truth_of_all(std::span<const uint8_t> truths);

/// Takes the values that an EachElement tests out of lists.
class ElementReader {
 public:
  explicit ElementReader(const Expr& each_element);

  /// Appends those of one stored value, which is JSON or text that spells it. Where the value is not of the shape that
  /// the field says, it appends inside_list(). The texts that it makes go in `arena`.
  void read(const Value& list, Arena& arena, std::vector<Value>& out);

  /// Whether there have been elements that could hold the last member that the field names, and none did.
  [[nodiscard]] bool lacks_member() const { return met_object_ && !met_member_; }
  [[nodiscard]] bool met_member() const { return met_member_; }

 private:
  class Walker;

  std::vector<ListField::Step> steps_;
  /// The position of the last step into a member, and of the last into a list.
  size_t last_member_ = SIZE_MAX;
  size_t last_list_ = 0;
  /// If so, an element that is a list or an object is unreadable.
  bool needs_single_values_ = false;
  bool met_object_ = false;
  bool met_member_ = false;
};

}  // namespace sluice
