// What a rule's file uses to read its arguments and to word its messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/expr.h"
#include "value/convert.h"
#include "yaml/node.h"

namespace sluice {

struct Rule;

/// A share such as `0.995` or `99.5%`, exactly as typed.
struct Share {
  Value fraction;
  std::string text;

  /// Throws Error if the node is not a number from 0 up, or with `at_most_all`, is above 100%.
  static Share from(const Node& node, bool at_most_all);
  /// Negative, zero or positive as `part` is below, at or above this share of `whole`.
  [[nodiscard]] int compare(const Value& part, const Value& whole) const;
};

/// The bounds `min`, `max`, `exclusive_min` and `exclusive_max`: numbers, times or times of day.
class Range {
 public:
  struct Bound {
    Op op;
    std::string text;
    Value value;
  };

  std::vector<Bound> bounds;

  /// The kind to read values as.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] ExprPtr holds(const ExprPtr& value) const;
  [[nodiscard]] bool holds(const Value& value, const Locale& locale = {}) const;
  /// `between 1 and 5`, `at least 1`, `above 0 and at most 9`.
  [[nodiscard]] std::string describe() const;
};

/// The arguments of one check. Their names have been checked against the rule's, and the required ones are there.
class Arguments {
 public:
  Arguments(const Rule& rule, Node arguments, const Zone& zone)
      : rule_(rule), arguments_(std::move(arguments)), zone_(zone) {}

  /// Null if it was not given.
  [[nodiscard]] const Node* find(std::string_view name) const { return arguments_.find(name); }
  [[nodiscard]] const Node& get(std::string_view name) const { return *find(name); }

  [[nodiscard]] const std::string& field() const { return get("field").as_text(); }
  [[nodiscard]] std::vector<std::string> fields(std::string_view name = "fields") const;
  [[nodiscard]] std::vector<std::string> values() const;
  /// The position among the parameter's choices; 0 if it was not given.
  [[nodiscard]] size_t choice(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name, bool otherwise) const;
  [[nodiscard]] ExprPtr expression(std::string_view name) const;
  /// Throws Error if there is no bound, unless it is `optional`.
  [[nodiscard]] Range range(bool optional = false) const;

  [[noreturn]] void fail(std::string_view message) const;

 private:
  const Rule& rule_;
  Node arguments_;
  Zone zone_;
};

std::vector<ExprPtr> columns_of(const std::vector<std::string>& fields);

/// `a`, or `(a, b)` for a composite key.
std::string key_name(const std::vector<std::string>& fields);
/// `a, b, c`, stopping at `most` with `and 2 others`.
std::string list_of(const std::vector<std::string>& names, size_t most);

/// The kinds that `types` and the `type` rule can name, and the kind for each name. Decimal stands for any number.
const std::vector<std::string>& type_names();
Kind kind_named(const Node& node);

}  // namespace sluice
