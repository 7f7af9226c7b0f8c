// What a rule's file uses to read its arguments and to word its messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/list_of.h"
#include "expr/expr.h"
#include "suite/rules/range.h"
#include "suite/rules/share.h"
#include "suite/rules/share_range.h"
#include "value/convert.h"
#include "yaml/node.h"

namespace sluice {

struct Rule;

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
  /// The keys of `group_by`, which are none if it was not given. Only a rule that compares rows with each other needs
  /// them, to keep the groups apart. Groups are counted and judged for it.
  [[nodiscard]] std::vector<ExprPtr> group_keys() const;
  /// The position among the parameter's choices; 0 if it was not given.
  [[nodiscard]] size_t choice(std::string_view name) const;
  /// The choice as the parameter spells it; the first if none was given.
  [[nodiscard]] const std::string& chosen(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name, bool otherwise) const;
  [[nodiscard]] ExprPtr expression(std::string_view name) const;
  /// Throws Error if there is no bound, unless it is `optional`.
  [[nodiscard]] Range range(bool optional = false) const;
  /// The same, where each bound is a share.
  [[nodiscard]] ShareRange share_range() const;

  [[noreturn]] void fail(std::string_view message) const;

 private:
  [[nodiscard]] const std::vector<std::string>& choices_of(std::string_view name) const;

  const Rule& rule_;
  Node arguments_;
  Zone zone_;
};

std::vector<ExprPtr> columns_of(const std::vector<std::string>& fields);

/// `a`, or `(a, b)` for a composite key.
std::string key_name(const std::vector<std::string>& fields);

/// The kinds that `types` and the `type` rule can name, and the kind for each name. Decimal stands for any number.
const std::vector<std::string>& type_names();
Kind kind_named(const Node& node);

}  // namespace sluice
