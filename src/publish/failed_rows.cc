// The `--failed-rows` file: every violating row, as a report.
#include <algorithm>

#include "publish/in_order.h"
#include "publish/publish.h"
#include "publish/row_writer.h"
#include "publish/split.h"
#include "source/text_source.h"

namespace sluice {
namespace {

/// The file's columns: those of every table that has checks, by name, and then Sluice's own.
struct Shape {
  Shape(const PlannedSuite& suite, const std::vector<Faults>& faults) : positions(suite.tables.size()) {
    for (size_t t = 0; t < suite.tables.size(); ++t) {
      const PlannedTable& table = suite.tables[t];
      if (!table.data || (faults[t].empty() && !has_own_checks(table))) continue;
      ++tables;
      for (size_t column = 0; column < table.data->columns().size(); ++column) add(table, column, positions[t]);
    }
    first_added = columns.size();
    for (const std::string_view name : kAddedColumns)
      columns.push_back({std::string(name), {name == "_row" ? Kind::Integer : Kind::Text}});
    if (tables > 1) columns.push_back({"_table", {Kind::Text}});
  }

  static bool has_own_checks(const PlannedTable& table) {
    return table.spec.selected &&
           std::ranges::any_of(table.spec.checks, [](const Check& check) { return !check.added; });
  }

  void add(const PlannedTable& table, size_t position, std::vector<std::pair<size_t, size_t>>& pairs) {
    Column column = table.data->columns()[position];
    if (column.child) return;
    if (table.masks.touches(column.name)) column.type = {Kind::Text};
    const auto taken = [&](const std::string& name) {
      return std::ranges::find(kAddedColumns, name) != kAddedColumns.end() ||
             std::ranges::any_of(pairs, [&](const auto& pair) { return columns[pair.second].name == name; });
    };
    for (int copy = 2; taken(column.name); ++copy)
      column.name = format("{} ({})", table.data->columns()[position].name, copy);
    const auto known = std::ranges::find(columns, column.name, &Column::name);
    pairs.emplace_back(position, known - columns.begin());
    if (known == columns.end()) {
      columns.push_back(column);
    } else if (known->type != column.type) {
      known->type = {Kind::Text};
    }
  }

  std::vector<Column> columns;
  /// For each table: a column's position in the table, and in the file.
  std::vector<std::vector<std::pair<size_t, size_t>>> positions;
  size_t first_added = 0;
  size_t tables = 0;
};

/// One thread's view of a table's batches as the file's columns.
class Reshaper {
 public:
  Reshaper(const PlannedTable& table, const Faults& faults, const Shape& shape, size_t number)
      : table_(table), faults_(faults), shape_(shape), positions_(shape.positions[number]) {
    for (const auto& [from, to] : positions_) masked_.push_back(table.masks.touches(table.data->columns()[from].name));
  }

  /// Empty if no row of the batch is at fault.
  std::string encode(size_t part, const Batch& batch, const RowWriter& writer) {
    const RowId first = row_id(part, batch.first_row);
    if (!faults_.rows().mark(first, batch.size, marks_.room(batch.size))) return "";
    rows_.resize(size_ = batch.size);
    size_t count = 0;
    for (uint32_t row = 0; row < batch.size; count += marks_[row++]) rows_[count] = row;
    rows_.resize(count);
    zeros_.resize(batch.size);
    arena_.clear();
    made_ = 0;

    std::vector<Vector> columns(shape_.columns.size(), constant({}));
    for (size_t i = 0; i < positions_.size(); ++i) {
      const auto [from, to] = positions_[i];
      columns[to] = masked_[i] ? hidden(table_.data->columns()[from].name, batch.columns[from]) : batch.columns[from];
    }
    if (batch.malformed != nullptr && table_.masks.empty() && !positions_.empty()) {
      Vector& leading = columns[positions_[0].second];
      leading = computed([&](size_t row) {
        return batch.malformed[row] != 0 ? Value::of(Kind::Cell, without_line_end(batch.raw[row])) : leading.at(row);
      });
    }
    Vector* added = &columns[shape_.first_added];
    if (const auto& file = table_.data->parts()[part].file) added[0] = constant(Value::of(Kind::Text, file->name));
    added[1] = computed([&](size_t row) { return Value::integer(batch.first_row + row + 1); });
    added[2] = computed([&](size_t row) {
      checks_.clear();
      faults_.append_checks(first + row, checks_);
      return Value::of(Kind::Text, arena_.keep(checks_));
    });
    if (shape_.tables > 1) added[3] = constant(Value::of(Kind::Text, table_.spec.name));
    return writer.encode(columns, rows_);
  }

 private:
  /// It lasts for this batch.
  Value* room(size_t count) {
    if (made_ == stores_.size()) stores_.emplace_back();
    return stores_[made_++].room(count);
  }

  Vector constant(const Value& value) { return {.data = &(*room(1) = value), .codes = zeros_.data(), .entries = 1}; }

  /// Only the rows at fault get a value.
  template <typename ValueOf>
  Vector computed(ValueOf value_of) {
    Value* values = room(size_);
    for (const uint32_t row : rows_) values[row] = value_of(row);
    return {.data = values};
  }

  Vector hidden(const std::string& name, const Vector& column) {
    return computed([&](size_t row) {
      const Cell cell = table_.masks.show(name, column.at(row));
      if (cell.kind == Cell::Kind::Missing) return Value{};
      return Value::of(cell.kind == Cell::Kind::Json ? Kind::Nested : Kind::Text, arena_.keep(cell.text));
    });
  }

  const PlannedTable& table_;
  const Faults& faults_;
  const Shape& shape_;
  const std::vector<std::pair<size_t, size_t>>& positions_;
  std::vector<bool> masked_;
  size_t size_ = 0;
  Buffer<uint8_t> marks_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> zeros_;
  std::vector<Buffer<Value>> stores_;
  size_t made_ = 0;
  std::string checks_;
  Arena arena_;
};

void write_table(const PlannedTable& table, const Faults& faults, const Shape& shape, size_t number, RowWriter& writer,
                 const Resources& resources) {
  const std::vector<size_t> parts = faults.rows().parts();
  if (parts.empty()) return;
  ScanRequest request{.raw = true, .resources = resources};
  for (const auto& pair : shape.positions[number]) request.columns.push_back(pair.first);
  std::vector<Reshaper> workers;
  for (unsigned i = table.data->workers(resources); i > 0; --i) workers.emplace_back(table, faults, shape, number);
  InOrder in_order(row_id(parts[0], 0), std::min<uint64_t>(resources.memory_limit / 4, 128 << 20),
                   [&](std::string_view encoded) { writer.write(encoded); });
  const auto take = [&](unsigned worker, size_t part, const Batch& batch) {
    in_order.add(row_id(part, batch.first_row), batch.size, workers[worker].encode(part, batch, writer));
  };
  table.data->scan(request, table.spec.name, take, parts);
  in_order.finish();
}

}  // namespace

void require_failed_rows_format(const std::string& path) {
  if (format_by_name(path).value_or(FileFormat::Xlsx) > FileFormat::Parquet)
    fail("cannot write {}: failed rows go to a .csv, .jsonl or .parquet file", path);
}

void write_failed_rows(const PlannedSuite& suite, const std::vector<Faults>& faults, const std::string& path,
                       const Descriptor& out, const Resources& resources) {
  const Shape shape(suite, faults);
  const auto writer = row_writer(path, out, shape.columns);
  for (size_t i = 0; i < suite.tables.size(); ++i)
    write_table(suite.tables[i], faults[i], shape, i, *writer, resources);
  writer->finish();
}

}  // namespace sluice
