// What every source of rows provides: one file, one data frame or one database table.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/assert.h"
#include "base/buffer.h"
#include "base/resources.h"
#include "table/read_options.h"
#include "value/vector.h"

namespace sluice {

struct Column {
  std::string name;
  Type type;
  /// A field inside a struct or object, named by its dotted path. It is missing where its parent is.
  bool child = false;
  /// For Kind::Any: the one kind of the values seen while opening (kAnyNumber for a mix of them), or Any if they
  /// differ, or Missing if there were none. With OpenRequest::every_column, all values have been seen.
  Kind seen = Kind::Missing;
  /// Whether the words of `null_values`, and cells of spaces only, are missing. True in CSV and XLSX.
  bool null_words = false;

  void see(Kind kind) {
    if (!is_present(kind) || kind == seen) return;
    if (seen == Kind::Missing) {
      seen = kind;
    } else {
      seen = is_number(seen) && is_number(kind) ? kAnyNumber : Kind::Any;
    }
  }
};

/// Consecutive rows of a source. Its memory is the reader's, and lasts until the reader's next call.
struct Batch {
  uint64_t first_row = 0;  ///< Counted from 0 within the source.
  size_t size = 0;         ///< Never 0.
  /// In the order of ScanRequest::columns.
  std::vector<Vector> columns;
  /// 1 for each row that is not well formed, or null if there is none. Its cells are missing.
  const uint8_t* malformed = nullptr;
  /// With ScanRequest::raw, each record's text as it stands in the file, with its line end if it has one.
  const std::string_view* raw = nullptr;
};

struct ScanRequest {
  /// Distinct positions in Source::columns(). May be empty, to count rows.
  std::vector<size_t> columns;
  /// For each of `columns`: false if it matters only whether a value is missing (NaN too) or an empty string, so that
  /// a source may give any other value in its place. Empty if all values matter.
  std::vector<bool> needs_values;
  /// Text formats fill Batch::raw. Others ignore this.
  bool raw = false;
  Resources resources;

  [[nodiscard]] bool needs_values_of(size_t i) const { return needs_values.empty() || needs_values[i]; }
};

/// A vector for a column whose values do not matter. Its items are never read, so they are not written either.
inline Vector placeholder(size_t count, const uint8_t* states, Buffer<char>& items) {
  return {{Kind::Integer}, Layout::Integers, items.room(count * sizeof(int64_t)), states};
}

/// One thread's share of a scan.
class Reader {
 public:
  virtual ~Reader() = default;
  /// Takes rows that no reader of the scan has taken, later than any it gave before. False when none are left for it.
  /// It may wait for another reader that is inside next(), but never for one to call next() again.
  virtual bool next(Batch& batch) = 0;
};

/// One pass over a source. It outlives its readers. A single reader gives every row, in order.
class Scan {
 public:
  virtual ~Scan() = default;
  /// Any thread may call this.
  virtual std::unique_ptr<Reader> reader() = 0;
  /// Called once, after every reader has returned false. Throws Error if the data turned out to be broken or changed.
  virtual void finish() {}
};

/// One whole row, for a report.
struct Record {
  struct Field {
    std::string name;
    Value value;
    bool child = false;
  };

  /// Tells the rows of a table apart, and orders them. Table::fetch() sets it.
  uint64_t id = 0;
  std::string file;
  std::optional<uint64_t> row;  ///< Counted from 1.
  std::optional<uint64_t> line;
  /// Every column that the row has, children included, with values as a Batch would give them.
  std::vector<Field> fields;
  /// For a malformed record, which has no fields: its text.
  std::optional<std::string> malformed;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();

  /// Adds a field with its own copy of the value's text.
  void add(std::string name, Value value, bool child = false) {
    if (has_bytes(value.kind)) value = Value::of(value.kind, arena->keep(value.text()));
    fields.push_back({std::move(name), value, child});
  }
};

class Remote;
class SqlSource;
struct DatabaseSessions;
struct OpenRequest;

/// A source can be scanned any number of times and gives the same rows in the same order. Between calls it keeps no
/// file open and little memory, since a table may have thousands. Failures throw Error naming the file and the place,
/// and never quoting a cell, which may be masked.
class Source {
 public:
  virtual ~Source() = default;

  /// A source that the caller made before the run learns here what the run needs of it. It comes before all else.
  virtual void open(const OpenRequest& /*open_request*/) {}

  [[nodiscard]] virtual const std::vector<Column>& columns() const = 0;
  virtual std::unique_ptr<Scan> scan(const ScanRequest& request) = 0;
  /// The given rows (ascending, distinct, counted from 0), after a finished scan. Sets `row`, and `line` if it has
  /// lines.
  virtual std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) = 0;

  /// Roughly the bytes that a scan goes through. A small source is not worth more threads.
  [[nodiscard]] virtual uint64_t size_hint() const = 0;
  /// Roughly the memory that each reader of such a scan holds. A scan takes fewer threads to fit the memory limit.
  [[nodiscard]] virtual uint64_t memory_per_reader(const ScanRequest& /*request*/) const { return 0; }

  /// What the user should know of how the data was read, after a finished scan.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
  /// The rows that held nothing but separators and were read as missing values, after a finished scan.
  [[nodiscard]] virtual uint64_t empty_rows() const { return 0; }
  /// A clause such as "it has the wrong number of fields", given Record::malformed. It quotes nothing of the record.
  /// Each source that can give a malformed record must say.
  [[nodiscard]] virtual std::string why_malformed(std::string_view /*record*/) const { unreachable(); }

  /// Whether it keeps a session and a transaction of the run's open for as long as it lives.
  [[nodiscard]] virtual bool holds_session() const { return false; }
  /// Whether scan() can give its rows. False if they never leave the engine that holds them.
  [[nodiscard]] virtual bool streams() const { return true; }
  /// Set if the source can take measurements where the data lives.
  virtual Remote* remote() { return nullptr; }
  /// Set if SQL can name its rows.
  [[nodiscard]] virtual const SqlSource* sql() const { return nullptr; }
};

/// What opening a source needs besides the file.
struct OpenRequest {
  ReadOptions options;
  /// The fields that checks name, as typed. They find the header below a title, and columns that appear late in JSON.
  std::vector<std::string> fields;
  /// Masked fields and message fields: looked for as `fields` are, but with no say in which line is the header.
  std::vector<std::string> other_fields;
  /// The table's masked fields. A name that may be data of theirs, as an object's key is, must not become a column.
  std::vector<std::string> masked;
  /// Whether any table of the run has a mask. A database's or a library's own words may quote a value, so an error
  /// then gives their code and words of ours.
  bool any_mask = false;
  /// Whether columns() must be complete even if that takes a pass over the data.
  bool every_column = false;
  Resources resources;
  /// Those of the run. Null where only files are opened.
  DatabaseSessions* sessions = nullptr;
};

}  // namespace sluice
