// A history in PostgreSQL. Every setting lasts for one transaction, so that a pooler may stand in between.
#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "connect/passwords.h"
#include "history/connection.h"

namespace sluice::history {
namespace {

constexpr Oid kBigInt = 20;
constexpr Oid kInteger = 23;
constexpr Oid kText = 25;

using Answer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

/// PostgreSQL's texts hold neither a NUL nor a byte that is not UTF-8.
std::string storable(const std::string& text) {
  std::string escaped = escape_bad_bytes(text);
  replace_all(escaped, std::string_view("\0", 1), "\\x00");
  return escaped;
}

SqlValue value_in(const PGresult* answer, int row, int column) {
  if (PQgetisnull(answer, row, column) != 0) return {};
  const char* text = PQgetvalue(answer, row, column);
  const Oid type = PQftype(answer, column);
  if (type == kBigInt || type == kInteger) return int64_t{std::strtoll(text, nullptr, 10)};
  return std::string(text);
}

bool is_success(const Answer& answer) {
  const ExecStatusType status = PQresultStatus(answer.get());
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
}

/// Any other statement is sent without waiting for its answer, since a scan has one for each check, and other writers
/// wait meanwhile. Its failure is thrown by the next that waits, at the latest by the commit.
bool gives_rows(std::string_view sql) {
  return trim_unicode(sql).starts_with("SELECT") || sql.find("RETURNING") != std::string_view::npos;
}

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(const std::string& url, std::string name)
      : name_(std::move(name)), secrets_(password_pieces(url)), connection_(nullptr, PQfinish) {
    // What the URL says wins over what comes before it.
    const std::array<const char*, 6> keys = {"connect_timeout", "tcp_user_timeout", "fallback_application_name",
                                             "dbname",          "client_encoding",  nullptr};
    const std::array<const char*, 6> values = {"10", "60000", "sluice", url.c_str(), "UTF8", nullptr};
    if (const std::string_view advice = advice_on_passwords(url); !advice.empty()) advice_ = format("; {}", advice);
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (!connection_) throw std::bad_alloc();
    if (PQstatus(connection_.get()) != CONNECTION_OK) refuse(PQerrorMessage(connection_.get()));
    advice_.clear();
    PQsetNoticeProcessor(connection_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
    has_own_schema_ = std::string_view(PQoptions(connection_.get())).find("search_path") != std::string_view::npos;
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::Postgres; }

  void begin(Access access) override {
    std::string sql = access == Access::Write ? "BEGIN ISOLATION LEVEL READ COMMITTED;"
                                              : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;";
    sql += "SET LOCAL lock_timeout = '60s'; SET LOCAL idle_in_transaction_session_timeout = '60s';";
    if (!has_own_schema_) sql += "SET LOCAL search_path = sluice;";
    if (access == Access::Write)
      sql +=
          "SELECT pg_advisory_xact_lock(hashtext('sluice ' || (parse_ident(split_part(current_setting('search_path'), "
          "',', 1)))[1]))";
    Answer answer(PQexec(connection_.get(), sql.c_str()), PQclear);
    // The server may have dropped the connection during a long scan.
    if (PQstatus(connection_.get()) == CONNECTION_BAD) {
      PQreset(connection_.get());
      if (PQstatus(connection_.get()) == CONNECTION_BAD) refuse(PQerrorMessage(connection_.get()));
      answer.reset(PQexec(connection_.get(), sql.c_str()));
    }
    require_success(answer);
  }

  std::vector<Row> query(std::string_view sql, const std::vector<SqlValue>& values) override {
    std::vector<std::string> texts(values.size());
    std::vector<const char*> pointers(values.size());
    std::vector<Oid> types(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::holds_alternative<std::monostate>(values[i])) continue;
      const auto* number = std::get_if<int64_t>(&values[i]);
      texts[i] = number != nullptr ? std::to_string(*number) : storable(std::get<std::string>(values[i]));
      pointers[i] = texts[i].c_str();
      types[i] = number != nullptr ? kBigInt : kText;
    }
    std::string statement(sql);
    std::ranges::replace(statement, '?', '$');
    PQenterPipelineMode(connection_.get());
    const int is_sent = PQsendQueryParams(connection_.get(), statement.c_str(), static_cast<int>(values.size()),
                                          types.data(), pointers.data(), nullptr, nullptr, 0);
    if (is_sent == 0) refuse(PQerrorMessage(connection_.get()));
    ++unanswered_;
    if (!gives_rows(sql)) return {};
    const Answer answer = await_answers();
    require_success(answer);
    std::vector<Row> rows(PQntuples(answer.get()));
    for (int row = 0; row < PQntuples(answer.get()); ++row) {
      for (int column = 0; column < PQnfields(answer.get()); ++column)
        rows[row].values.push_back(value_in(answer.get(), row, column));
    }
    return rows;
  }

  void run_script(const std::string& sql) override {
    if (const Answer earlier = await_answers()) require_success(earlier);
    require_success(Answer(PQexec(connection_.get(), sql.c_str()), PQclear));
  }

  void roll_back() override {
    await_answers();
    run_script("ROLLBACK");
  }

  std::string state() override { return query("SELECT CAST(txid_current_snapshot() AS TEXT)", {}).at(0).text(0); }

  /// The table of kept rows has a policy that does so.
  std::optional<std::string> make_private() override { return std::nullopt; }

 private:
  /// The last, or the first that is a failure. Null if no statement was waiting.
  Answer await_answers() {
    Answer kept(nullptr, PQclear);
    if (unanswered_ == 0) return kept;
    PQpipelineSync(connection_.get());
    for (size_t left = std::exchange(unanswered_, 0); left > 0; --left) {
      while (PGresult* const result = PQgetResult(connection_.get())) {
        Answer answer(result, PQclear);
        if (!kept || is_success(kept)) kept = std::move(answer);
      }
    }
    const Answer end_of_pipeline(PQgetResult(connection_.get()), PQclear);
    const bool has_ended = PQexitPipelineMode(connection_.get()) == 1;
    if (!kept || (!has_ended && is_success(kept))) refuse(PQerrorMessage(connection_.get()));
    return kept;
  }

  void require_success(const Answer& answer) const {
    if (is_success(answer)) return;
    // The rest of a server's message may repeat what was to be stored.
    const char* primary = PQresultErrorField(answer.get(), PG_DIAG_MESSAGE_PRIMARY);
    refuse(primary != nullptr ? primary : PQerrorMessage(connection_.get()));
  }

  [[noreturn]] void refuse(std::string why) const {
    why = why.substr(0, why.find('\n'));
    for (const std::string& secret : secrets_) replace_all(why, secret, "***");
    fail("{}: {}{}", name_, escape_bad_bytes(why), advice_);
  }

  std::string name_;
  std::vector<std::string> secrets_;
  std::string advice_;
  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_;
  /// Whether the URL sets a `search_path`.
  bool has_own_schema_ = false;
  size_t unanswered_ = 0;
};

std::unique_ptr<Connection> connect(const std::string& url, const std::string& name) {
  return std::make_unique<PostgresConnection>(url, name);
}

}  // namespace
}  // namespace sluice::history

extern "C" const sluice::history::PostgresPlugin sluice_postgres = {sluice::history::connect};
