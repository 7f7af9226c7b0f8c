#include "exec/query/query_plan.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "exec/sql/dialect.h"

namespace sluice {
namespace {

/// The texts in the JSON of a plan, by their paths.
class PlanTexts {
 public:
  PlanTexts(EmbeddedDuckdb& database, const std::string& query) {
    const std::string sql = format(
        "SELECT fullkey, value ->> '$' FROM json_tree(json_serialize_plan({}, optimize := false)) "
        "WHERE type = 'VARCHAR' AND key IN ('type', 'comparison', 'name', 'collation')",
        dialect_named("duckdb").quote_text(query));
    for (const Record& part : database.rows(sql))
      texts_.emplace(part.fields[0].value.text(), part.fields[1].value.text());
  }

  [[nodiscard]] bool orders_marked_column() const {
    return texts_.empty() || std::ranges::any_of(texts_, [this](const auto& part) {
             return part.first.ends_with(".collation") && part.second == kMarkingCollation && is_ordered(part.first);
           });
  }

 private:
  [[nodiscard]] std::string at(const std::string& path) const {
    const auto found = texts_.find(path);
    return found != texts_.end() ? found->second : "";
  }

  /// `path` leads into the type of an expression.
  [[nodiscard]] bool is_ordered(const std::string& path) const {
    static const RE2 sort_key(R"((.*)\.(?:arg_)?orders\[\d+\]\.expression\.return_type\..*)");
    static const RE2 operand(R"((.*)\.(left|right|input|lower|upper|children\[\d+\])\.return_type\..*)");
    static const RE2 comparison("COMPARE_(?:LESS|GREATER|BETWEEN|NOT_BETWEEN).*");
    static const RE2 orders_all(
        "(?:list_|array_)?(?:min|max|median|sort|reverse_sort|grade_up)|.*quantile.*|greatest|least");
    static const RE2 orders_second("arg_?(?:min|max).*|(?:min|max)_by");
    std::string user;
    std::string place;
    if (RE2::FullMatch(path, sort_key, &user)) return !only_sorts_the_answer(user);
    if (!RE2::FullMatch(path, operand, &user, &place)) return false;
    // A window keeps the name of its aggregate as a function does.
    const std::string function = at(user + ".name");
    return RE2::FullMatch(at(user + ".type"), comparison) || RE2::FullMatch(at(user + ".comparison"), comparison) ||
           RE2::FullMatch(function, orders_all) || (place == "children[1]" && RE2::FullMatch(function, orders_second));
  }

  /// A last ORDER BY with no LIMIT changes which rows are shown, but not how many there are.
  [[nodiscard]] bool only_sorts_the_answer(std::string step) const {
    if (at(step + ".type") != "LOGICAL_ORDER_BY") return false;
    for (size_t dot = step.rfind(".children["); dot != std::string::npos; dot = step.rfind(".children[")) {
      const bool is_second = step.ends_with("[1]");
      step.resize(dot);
      const std::string above = at(step + ".type");
      if (above != "LOGICAL_PROJECTION" && !(above == "LOGICAL_MATERIALIZED_CTE" && is_second)) return false;
    }
    return true;
  }

  std::map<std::string, std::string> texts_;
};

}  // namespace

bool orders_marked_column(EmbeddedDuckdb& database, const std::string& query) {
  return PlanTexts(database, query).orders_marked_column();
}

}  // namespace sluice
