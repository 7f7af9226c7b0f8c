#include "exec/query/embedded_query.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/query/query_session.h"
#include "exec/query/query_sql.h"
#include "exec/sql/queried_table.h"

namespace sluice {
namespace {

/// Columns that the query names get their types first. Any other gets one when DuckDB turns out to need it.
class EmbeddedQuery {
 public:
  EmbeddedQuery(const Plan& plan, const Query& query, const Resources& resources)
      : terms_(*query.terms), resources_(resources), sql_(query_at_present(terms_, &dialect_named("duckdb"))) {
    std::set<size_t> taken;
    for (size_t i = 0; i < query.tables.size(); ++i) {
      const size_t position = query.tables[i].position;
      if (taken.insert(position).second)
        tables_.emplace_back(terms_.text.tables[i].written, plan.tables[position], terms_.columns[i]);
    }
  }

  /// `NA` may be a missing value or Namibia, so the query must hold for both readings.
  QueryAnswer run(decltype(Metric::null_words)& null_words) {
    survey_named_columns();
    DoubtfulWords words = DoubtfulWords::AsText;
    QueryAnswer answer = count(words);
    if (has_doubtful_text()) {
      QueryAnswer other = count(DoubtfulWords::AsMissing);
      if (other.count > answer.count) {
        answer = std::move(other);
        words = DoubtfulWords::AsMissing;
      }
    }
    note_words_taken_for_missing(words, null_words);
    if (answer.count > terms_.rows_allowed && terms_.rows_shown > 0 && answer.first.empty())
      answer.first = first_rows(words);
    return answer;
  }

 private:
  void survey_named_columns() {
    for (FedTable& table : tables_) {
      const auto is_named = [&](size_t column) { return table.columns()[column].is_named; };
      table.survey(is_named, resources_);
      for (size_t column = 0; column < table.columns().size(); ++column) {
        if (is_named(column)) table.require_usable(column);
      }
    }
  }

  /// False if none was left to survey.
  bool survey_all(const std::function<bool(const QueryColumn&)>& is_wanted) {
    bool found_any = false;
    for (FedTable& table : tables_)
      found_any |= table.survey([&](size_t column) { return is_wanted(table.columns()[column]); }, resources_);
    return found_any;
  }

  /// Each new attempt knows the types of more columns.
  QueryAnswer count(DoubtfulWords words) {
    for (;;) {
      try {
        return try_to_count(words);
      } catch (const NeedsSurvey& need) {
        FedTable& table = *std::ranges::find_if(tables_, [&](const FedTable& each) { return &each == need.table; });
        table.survey([&](size_t column) { return std::ranges::count(need.columns, column) > 0; }, resources_);
      } catch (const QueryFailure& failure) {
        // It may compute with a column that it does not name, as `COLUMNS(*) < 0` does.
        const bool may_lack_a_type = std::string_view(failure.what()).find("VARCHAR") != std::string_view::npos;
        const bool has_learnt = may_lack_a_type && survey_all([](const QueryColumn&) { return true; });
        if (!has_learnt) throw;
      }
    }
  }

  /// It gets the first rows too, where that reads no more columns.
  QueryAnswer try_to_count(DoubtfulWords words) {
    QuerySession session(tables_, words, terms_.zone, resources_);
    session.vet(sql_);
    const bool gets_rows = terms_.rows_shown > 0 && !terms_.text.has_star && !terms_.text.is_ordered;
    const std::string sql = gets_rows ? format("SELECT count(*) OVER (), * FROM {} ORDER BY ALL LIMIT {}",
                                               returned_by(sql_), terms_.rows_shown)
                                      : counting_rows_of(sql_);
    std::vector<Record> rows = session.rows(sql, QuerySession::Columns::MayBeUsed);
    QueryAnswer answer{rows.empty() ? 0 : as_count(rows[0].fields[0].value)};
    if (!gets_rows) return answer;
    for (Record& row : rows) row.fields.erase(row.fields.begin());
    answer.first = std::move(rows);
    return answer;
  }

  std::vector<Record> first_rows(DoubtfulWords words) {
    // Text is shown as it is, but a number from JSON stays a number.
    if (terms_.text.has_star)
      survey_all([](const QueryColumn& column) { return !is_text(column.words_as_text->type.kind); });
    // One thread always comes to the same rows first.
    Resources resources = resources_;
    if (!terms_.text.is_ordered) resources.threads = 1;
    QuerySession session(tables_, words, terms_.zone, resources);
    return session.rows(selecting_first_of(sql_, terms_.rows_shown), QuerySession::Columns::AreOnlyShown);
  }

  void for_each_reading(const std::function<void(const QueryColumn&, const ColumnReading&)>& visit) const {
    for (const FedTable& table : tables_) {
      for (size_t column = 0; column < table.columns().size(); ++column) {
        if (const std::optional<ColumnReading>& reading = table.reading_of(column))
          visit(table.columns()[column], *reading);
      }
    }
  }

  [[nodiscard]] bool has_doubtful_text() const {
    bool found = false;
    for_each_reading([&](const QueryColumn& /*column*/, const ColumnReading& reading) {
      found |= reading.fed.type.kind == Kind::Text && !reading.doubtful_words.empty();
    });
    return found;
  }

  void note_words_taken_for_missing(DoubtfulWords words, decltype(Metric::null_words)& null_words) const {
    for_each_reading([&](const QueryColumn& column, const ColumnReading& reading) {
      if (words == DoubtfulWords::AsText && reading.fed.type.kind == Kind::Text) return;
      for (const auto& [word, count] : reading.doubtful_words) null_words[{column.name, word}] += count;
    });
  }

  const QueryTerms& terms_;
  const Resources& resources_;
  std::string sql_;
  std::deque<FedTable> tables_;
};

}  // namespace

QueryAnswer run_embedded(const Plan& plan, const Query& query, const Resources& resources,
                         decltype(Metric::null_words)& null_words) {
  return EmbeddedQuery(plan, query, resources).run(null_words);
}

}  // namespace sluice
