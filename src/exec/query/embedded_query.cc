#include "exec/query/embedded_query.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/query/query_session.h"
#include "exec/query/query_sql.h"
#include "exec/sql/queried_table.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Each column with a doubtful word doubles the times that a query runs.
constexpr size_t kMostDoubtfulColumns = 5;

struct SurveyedColumn {
  FedTable* table;
  size_t position;

  [[nodiscard]] const QueryColumn& column() const { return table->columns()[position]; }
  [[nodiscard]] const ColumnReading& reading() const { return table->reading_of(position).value(); }
};

bool is_doubtful_text(const ColumnReading& reading) {
  return reading.fed.type.kind == Kind::Text && !reading.doubtful_words.empty();
}

/// Bit n says whether the nth takes its words for missing values. The last bit stands for all further columns too.
void choose_readings(const std::vector<SurveyedColumn>& doubtful, unsigned bits) {
  for (size_t i = 0; i < doubtful.size(); ++i) {
    const bool is_missing = (bits >> std::min(i, kMostDoubtfulColumns - 1) & 1U) != 0;
    doubtful[i].table->take_words_for_missing(doubtful[i].position, is_missing);
  }
}

/// Columns that the query names get their types first. Any other gets one when DuckDB turns out to need it.
class EmbeddedQuery {
 public:
  EmbeddedQuery(const Plan& plan, const Query& query, const Resources& resources)
      : terms_(*query.terms), resources_(resources), sql_(query_at_present(terms_, &dialect_named("duckdb"))) {
    std::set<size_t> taken;
    for (size_t i = 0; i < query.tables.size(); ++i) {
      const size_t position = query.tables[i].position;
      if (taken.insert(position).second)
        tables_.emplace_back(terms_.text.tables[i].written, plan.tables[position], terms_.columns[i], terms_.zone);
    }
  }

  QueryAnswer run(decltype(Metric::null_words)& null_words) {
    survey_named_columns();
    QueryAnswer answer = count_with_closing_words();
    refuse_misread_text();
    note_words_taken_for_missing(null_words);
    if (answer.count > terms_.rows_allowed && terms_.rows_shown > 0 && answer.first.empty())
      answer.first = first_rows();
    return answer;
  }

 private:
  /// `NA` may be a missing value or Namibia, so the query must hold for both readings of each column.
  QueryAnswer count_with_closing_words() {
    QueryAnswer answer = count();
    const std::vector<SurveyedColumn> doubtful = surveyed(is_doubtful_text);
    unsigned closing = 0;
    for (unsigned bits = 1; bits < 1U << std::min(doubtful.size(), kMostDoubtfulColumns); ++bits) {
      choose_readings(doubtful, bits);
      QueryAnswer other = count();
      if (other.count <= answer.count) continue;
      answer = std::move(other);
      closing = bits;
    }
    if (doubtful.size() > kMostDoubtfulColumns && answer.count <= terms_.rows_allowed) {
      fail(
          "the query uses {} columns with a word such as NA, which is too many to try both as text and as missing; set "
          "`null_values`",
          doubtful.size());
    }
    choose_readings(doubtful, closing);
    return answer;
  }

  void refuse_misread_text() {
    if (surveyed([](const ColumnReading& reading) { return reading.fed.type.kind == Kind::Text; }).empty()) return;
    QuerySession session(tables_, terms_.zone, resources_);
    std::string advice = "CAST the text, or give its column a `types` entry";
    for (const SurveyedColumn& suspect : surveyed(&ColumnReading::is_misordered)) {
      if (session.orders(sql_, *suspect.table, suspect.position)) fail("the query orders {}", advice_on(suspect));
      if (suspect.column().is_named) advice = "it uses " + advice_on(suspect);
    }
    if (session.rounds_text(sql_))
      fail("the query compares text with a number or a date, to which DuckDB would round it; {}", advice);
  }

  [[nodiscard]] std::string advice_on(const SurveyedColumn& misordered) const {
    const std::string& cell = misordered.reading().odd_cell;
    const std::string name = misordered.table->full_name(misordered.position);
    const std::string as_text = format("`types: {{{}: text}}`", yaml_scalar(misordered.column().name));
    if (cell.empty())
      return format("{}, whose numbers or times are held as text; give it a `types` entry, which may be {}", name,
                    as_text);
    return format(
        "{}, whose numbers or times are read as text because of {}; list such a cell in `null_values`, or give the "
        "column a `types` entry, which may be {}",
        name, terms_.shows_counts_only ? "one cell or more" : quote(cell), as_text);
  }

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
  QueryAnswer count() {
    for (;;) {
      try {
        return try_to_count();
      } catch (const NeedsSurvey& need) {
        FedTable& table = *std::ranges::find_if(tables_, [&](const FedTable& each) { return &each == need.table; });
        table.survey([&](size_t column) { return std::ranges::count(need.columns, column) > 0; }, resources_);
      } catch (const QueryFailure& failure) {
        // It may compute with a column that it does not name, as `COLUMNS(*) < 0` does.
        const bool may_lack_a_type = std::string_view(failure.what()).find("VARCHAR") != std::string_view::npos;
        if (!may_lack_a_type) throw;
        if (!survey_all([](const QueryColumn&) { return true; })) fail_for_text(failure);
      }
    }
  }

  [[noreturn]] void fail_for_text(const QueryFailure& failure) {
    for (const SurveyedColumn& suspect : surveyed(&ColumnReading::is_misordered)) {
      if (suspect.column().is_named) throw QueryFailure(format("{}; it uses {}", failure.what(), advice_on(suspect)));
    }
    throw failure;
  }

  void find_types_of_lists() {
    for (const auto& [table, column] : surveyed(&ColumnReading::holds_lists)) {
      if (table->structure_of(column).empty())
        table->set_structure(column, QuerySession(tables_, terms_.zone, resources_).structure_of(*table, column));
      if (table->columns()[column].is_named && table->structure_of(column).find(R"(["JSON"])") != std::string::npos)
        fail("the query uses {}, whose lists hold elements of several types", table->full_name(column));
    }
  }

  /// It gets the first rows too, where that reads no more columns.
  QueryAnswer try_to_count() {
    find_types_of_lists();
    QuerySession session(tables_, terms_.zone, resources_);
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

  std::vector<Record> first_rows() {
    // Text is shown as it is, but a number from JSON stays a number.
    if (terms_.text.has_star)
      survey_all([](const QueryColumn& column) { return !is_text(column.words_as_text->type.kind); });
    find_types_of_lists();
    // One thread always comes to the same rows first.
    Resources resources = resources_;
    if (!terms_.text.is_ordered) resources.threads = 1;
    QuerySession session(tables_, terms_.zone, resources);
    return session.rows(selecting_first_of(sql_, terms_.rows_shown), QuerySession::Columns::AreOnlyShown);
  }

  std::vector<SurveyedColumn> surveyed(const std::function<bool(const ColumnReading&)>& is_wanted) {
    std::vector<SurveyedColumn> found;
    for (FedTable& table : tables_) {
      for (size_t column = 0; column < table.columns().size(); ++column) {
        const std::optional<ColumnReading>& reading = table.reading_of(column);
        if (reading && is_wanted(*reading)) found.push_back({&table, column});
      }
    }
    return found;
  }

  void note_words_taken_for_missing(decltype(Metric::null_words)& null_words) {
    for (const SurveyedColumn& each : surveyed([](const ColumnReading&) { return true; })) {
      if (!each.table->takes_words_for_missing(each.position)) continue;
      for (const auto& [word, count] : each.reading().doubtful_words) null_words[{each.column().name, word}] += count;
    }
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
