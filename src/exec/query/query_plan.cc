#include "exec/query/query_plan.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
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
        "WHERE atom IS NOT NULL AND key IN ('type', 'id', 'comparison', 'name', 'collation', 'query_location')",
        dialect_named("duckdb").quote_text(query));
    for (const Record& part : database.rows(sql))
      texts_.emplace(part.fields[0].value.text(), part.fields[1].value.text());
  }

  [[nodiscard]] bool orders_marked_column() const {
    return texts_.empty() || std::ranges::any_of(texts_, [this](const auto& part) {
             return part.first.ends_with(".collation") && part.second == kMarkingCollation && is_ordered(part.first);
           });
  }

  [[nodiscard]] bool rounds_text_to_compare(std::string_view query) const {
    static const RE2 cast_operand(R"((.*)\.(left|right|children\[\d+\])\.type)");
    static const RE2 rounding_type("U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL|FLOAT|DOUBLE|DATE");
    return std::ranges::any_of(texts_, [&](const auto& part) {
      std::string user;
      std::string place;
      if (part.second != "OPERATOR_CAST" || !RE2::FullMatch(part.first, cast_operand, &user, &place)) return false;
      const std::string cast = format("{}.{}", user, place);
      const bool compares = at(user + ".type").starts_with("COMPARE_") || !at(user + ".comparison").empty();
      const bool is_of_text =
          at(cast + ".child.return_type.id") == "VARCHAR" && at(cast + ".child.type") != "VALUE_CONSTANT";
      return compares && is_of_text && RE2::FullMatch(at(cast + ".return_type.id"), rounding_type) &&
             !is_written(cast, query);
    });
  }

 private:
  /// A cast that DuckDB adds has the place of its operand, or none.
  [[nodiscard]] bool is_written(const std::string& cast, std::string_view query) const {
    static const RE2 spelling(R"((?i)^(?:::|(?:try_)?cast\s*\())");
    const uint64_t place = std::strtoull(at(cast + ".query_location").c_str(), nullptr, 10);
    return place < query.size() && RE2::PartialMatch(query.substr(place), spelling);
  }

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

bool rounds_text_to_compare(EmbeddedDuckdb& database, const std::string& query) {
  return PlanTexts(database, query).rounds_text_to_compare(query);
}

}  // namespace sluice
