// What the history needs of a database. All else is written once, in the SQL that SQLite and PostgreSQL share.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sluice::history {

/// Null, a whole number or a text. A truth is 0 or 1.
using SqlValue = std::variant<std::monostate, int64_t, std::string>;

struct Row {
  std::vector<SqlValue> values;

  /// 0 for a null.
  [[nodiscard]] int64_t number(size_t column) const { return number_if_any(column).value_or(0); }
  [[nodiscard]] bool truth(size_t column) const { return number(column) != 0; }
  [[nodiscard]] std::optional<int64_t> number_if_any(size_t column) const { return get<int64_t>(column); }
  /// Empty for a null.
  [[nodiscard]] std::string text(size_t column) const { return text_if_any(column).value_or(""); }
  [[nodiscard]] std::optional<std::string> text_if_any(size_t column) const { return get<std::string>(column); }

 private:
  template <typename Type>
  [[nodiscard]] std::optional<Type> get(size_t column) const {
    const Type* value = std::get_if<Type>(&values.at(column));
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
};

enum class Dialect { Sqlite, Postgres };
enum class Access { Read, Write };

/// Failures throw Error, which names the history and holds no password.
class Connection {
 public:
  virtual ~Connection() = default;

  [[nodiscard]] virtual Dialect dialect() const = 0;
  /// A reader sees one state of the history, and writers take turns.
  virtual void begin(Access access) = 0;
  virtual void roll_back() = 0;
  /// One statement, with `?1`, `?2` and so on for the values.
  virtual std::vector<Row> query(std::string_view sql, const std::vector<SqlValue>& values) = 0;
  /// Any number of statements.
  virtual void run_script(const std::string& sql) = 0;
  /// Outside a transaction: a text that differs once another connection has committed a change, and perhaps sooner.
  virtual std::string state() = 0;
  /// Before rows are kept: lets nobody but the history's owner read them. Returns why it cannot.
  virtual std::optional<std::string> make_private() = 0;
};

/// Messages call it `name`.
std::unique_ptr<Connection> connect_to_sqlite(const std::string& path, const std::string& name);

/// A copy in memory, which may be changed though the file may not.
std::unique_ptr<Connection> copy_of_sqlite(const std::string& path, const std::string& name);

/// What libsluice_history exports as `sluice_postgres`.
struct PostgresPlugin {
  std::unique_ptr<Connection> (*connect)(const std::string& url, const std::string& name);
};

}  // namespace sluice::history
