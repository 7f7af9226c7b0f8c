#include "exec/sql/group_query.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

std::string answer_name(size_t position) { return format("answer{}", position + 1); }

/// The grouped rows of several queries, one under another. Each answer has a column, which is null in the rows of the
/// other queries. Unlike a full join, that lets missing keys meet in every dialect.
class StackedRows {
 public:
  explicit StackedRows(size_t group_columns) {
    for (size_t i = 0; i < group_columns; ++i) groups_.push_back(group_name(i));
  }

  void add(const std::vector<std::string>& group_columns, const std::string& from,
           SharedQuery::Aggregates& aggregates) {
    std::vector<std::string> above = groups_;
    std::vector<std::string> below;
    for (size_t i = 0; i < groups_.size(); ++i) below.push_back(format("{} AS {}", group_columns[i], groups_[i]));
    for (size_t i = 0; i < answers_.size(); ++i) {
      above.push_back(answer_name(i));
      below.push_back("NULL AS " + answer_name(i));
    }
    for (auto& [aggregate, answer] : aggregates) {
      above.push_back("NULL AS " + answer_name(answers_.size()));
      below.push_back(format("{} AS {}", aggregate, answer_name(answers_.size())));
      answers_.push_back(&answer);
    }
    const std::string rows =
        format("SELECT {} FROM {} GROUP BY {}", join(below, ", "), from, join(group_columns, ", "));
    // Two at a time, since PostgreSQL takes two nulls that meet for text.
    sql_ =
        queries_ == 0 ? rows : format("SELECT {} FROM ({}) AS {} UNION ALL {}", join(above, ", "), sql_, kAlias, rows);
    ++queries_;
  }

  /// Where each answer goes.
  [[nodiscard]] const std::vector<Value*>& answers() const { return answers_; }
  /// To select one of them from one_for_each_group().
  [[nodiscard]] std::string answer(size_t position) const {
    return queries_ == 1 ? answer_name(position) : format("max({})", answer_name(position));
  }
  /// What follows FROM.
  [[nodiscard]] std::string one_for_each_group() const {
    return format("({}) AS {}{}", sql_, kAlias, queries_ == 1 ? "" : " GROUP BY " + join(groups_, ", "));
  }

 private:
  std::vector<std::string> groups_;
  std::vector<Value*> answers_;
  std::string sql_;
  size_t queries_ = 0;
};

}  // namespace

std::string group_name(size_t column) { return format("group{}", column + 1); }

void for_each_group(const QueriedTable& table, std::span<SharedQuery* const> queries, std::vector<std::string> items,
                    const std::function<void(std::span<const Value>)>& visit) {
  StackedRows rows(queries.front()->group_columns().size());
  for (SharedQuery* query : queries) {
    for (auto& [from, aggregates] : query->asked()) rows.add(query->group_columns(), from, aggregates);
  }
  std::vector<Value> values(items.size());
  const std::vector<Value*>& answers = rows.answers();
  for (size_t i = 0; i < answers.size(); ++i) items.push_back(rows.answer(i));
  table.stream(items, rows.one_for_each_group(), [&](const Record& group) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = group.fields.at(i).value;
    for (size_t i = 0; i < answers.size(); ++i) *answers[i] = group.fields.at(values.size() + i).value;
    visit(values);
  });
}

}  // namespace sluice
