// The `--failed-rows` file: every violating row, as a report.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/added_columns.h"
#include "base/memory.h"
#include "formats/row_writer.h"
#include "formats/text/text_source.h"
#include "publish/in_order.h"
#include "publish/publish.h"

namespace sluice {
namespace {

/// The file's columns: those of every table that has checks, by name, and then Sluice's own.
struct Shape {
  Shape(const PlannedSuite& suite, const std::vector<FailedRows>& faults) : positions(suite.tables.size()) {
    for (size_t t = 0; t < suite.tables.size(); ++t) {
      const PlannedTable& table = suite.tables[t];
      if (!table.data || (faults[t].empty() && !has_own_checks(table))) continue;
      ++tables;
      add_table(table, positions[t]);
    }
    first_added = columns.size();
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    columns.push_back({added_column_name(kFileColumn, names), {Kind::Text}});
    columns.push_back({added_column_name(kRowColumn, names), {Kind::Integer}});
    columns.push_back({added_column_name(kFailedChecksColumn, names), {Kind::Text}});
    if (tables > 1) columns.push_back({added_column_name(kTableColumn, names), {Kind::Text}});
  }

  static bool has_own_checks(const PlannedTable& table) {
    return table.spec.selected &&
           std::ranges::any_of(table.spec.checks, [](const Check& check) { return !check.added; });
  }

  void add_table(const PlannedTable& table, std::vector<std::pair<size_t, size_t>>& pairs) {
    const std::vector<Column>& own = table.data->columns();
    std::unordered_set<std::string> taken;
    for (const Column& column : own) taken.insert(column.name);
    // How many columns of each name have been met. The first keeps the name, and the others are numbered.
    std::unordered_map<std::string, int> copies;
    for (size_t position = 0; position < own.size(); ++position) {
      Column column = own[position];
      if (column.child) continue;
      if (table.masks.touches(column.name)) column.type = {Kind::Text};
      int& copy = copies[column.name];
      ++copy;
      if (copy > 1) {
        while (taken.contains(format("{} ({})", column.name, copy))) ++copy;
        column.name = format("{} ({})", column.name, copy);
      }
      pairs.emplace_back(position, add(column));
    }
  }

  /// Tables share a column of the same name. Returns its position.
  size_t add(const Column& column) {
    const auto [known, is_new] = by_name.try_emplace(column.name, columns.size());
    if (is_new) columns.push_back(column);
    Type& type = columns[known->second].type;
    if (type != column.type) type = {Kind::Text};
    return known->second;
  }

  /// About how much of a batch is encoded at a time. Each piece costs some work for every column.
  [[nodiscard]] size_t piece_bytes() const { return std::max<size_t>(1 << 20, columns.size() * 2048); }

  std::vector<Column> columns;
  /// For each table: a column's position in the table, and in the file.
  std::vector<std::vector<std::pair<size_t, size_t>>> positions;
  std::unordered_map<std::string, size_t> by_name;
  size_t first_added = 0;
  size_t tables = 0;
};

/// One thread's view of a table's batches as the file's columns.
class Reshaper {
 public:
  Reshaper(const PlannedTable& table, const FailedRows& faults, const Shape& shape, size_t number)
      : table_(table), faults_(faults), shape_(shape), positions_(shape.positions[number]) {
    for (const auto& [from, to] : positions_) masked_.push_back(table.masks.touches(table.data->columns()[from].name));
  }

  /// Encodes the batch's rows that are at fault, a piece at a time, and accounts to `out` for all of its rows.
  void encode(size_t part, const Batch& batch, const RowWriter& writer, InOrder& out) {
    const RowId first = row_id(part, batch.first_row);
    if (!faults_.rows().mark(first, batch.size, marks_.room(batch.size))) return out.add(first, batch.size, "");
    const std::vector<Vector> columns = reshape(part, batch);
    weigh(columns);
    size_t covered = 0;
    for (size_t start = 0, end = 0; start < rows_.size(); start = end) {
      for (size_t bytes = 0; end < rows_.size() && bytes < shape_.piece_bytes(); ++end) bytes += weights_[end];
      const size_t next = end < rows_.size() ? rows_[end] : batch.size;
      out.add(first + covered, next - covered, writer.encode(columns, std::span(rows_).subspan(start, end - start)));
      covered = next;
    }
  }

 private:
  /// Roughly the bytes that each row at fault will take.
  void weigh(const std::vector<Vector>& columns) {
    constexpr size_t kBytesPerCell = 16;
    weights_.assign(rows_.size(), columns.size() * kBytesPerCell);
    for (const Vector& column : columns) {
      if (column.layout != Layout::Texts && column.layout != Layout::Values) continue;
      for (size_t i = 0; i < rows_.size(); ++i) {
        const Value value = column.at(rows_[i]);
        if (has_bytes(value.kind)) weights_[i] += value.text().size();
      }
    }
  }

  /// For a batch whose rows have been marked.
  std::vector<Vector> reshape(size_t part, const Batch& batch) {
    const RowId first = row_id(part, batch.first_row);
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
    return columns;
  }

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
  const FailedRows& faults_;
  const Shape& shape_;
  const std::vector<std::pair<size_t, size_t>>& positions_;
  std::vector<bool> masked_;
  size_t size_ = 0;
  Buffer<uint8_t> marks_;
  std::vector<uint32_t> rows_;
  std::vector<size_t> weights_;
  std::vector<uint32_t> zeros_;
  std::vector<Buffer<Value>> stores_;
  size_t made_ = 0;
  std::string checks_;
  Arena arena_;
};

void write_table(const PlannedTable& table, const FailedRows& faults, const Shape& shape, size_t number,
                 RowWriter& writer, const Resources& resources) {
  const std::vector<size_t> parts = faults.rows().parts();
  if (parts.empty()) return;
  ScanRequest request{.raw = true, .resources = resources};
  for (const auto& pair : shape.positions[number]) request.columns.push_back(pair.first);
  // Encoding holds a piece several times over.
  request.resources.threads = threads_within(writer_budget(resources), 6 * shape.piece_bytes(), resources.threads);
  request.resources.threads = table.data->workers(request);
  std::vector<Reshaper> workers;
  for (unsigned i = request.resources.threads; i > 0; --i) workers.emplace_back(table, faults, shape, number);
  uint64_t since_freeing = 0;
  const auto write = [&](std::string_view encoded) {
    writer.write(encoded);
    // Pieces are made by one thread and freed by another, which leaves each thread's heap full of holes.
    since_freeing += encoded.size();
    if (since_freeing < writer_budget(resources) / 4) return;
    return_freed_memory(resources);
    since_freeing = 0;
  };
  InOrder in_order(row_id(parts[0], 0), std::min<uint64_t>(resources.memory_limit / 8, 128 << 20), write);
  const auto take = [&](unsigned worker, size_t part, const Batch& batch) {
    workers[worker].encode(part, batch, writer, in_order);
  };
  table.data->scan(request, table.spec.name, take, parts);
  in_order.finish();
}

}  // namespace

void require_failed_rows_format(const std::string& path) {
  if (format_by_name(path).value_or(FileFormat::Xlsx) > FileFormat::Parquet)
    fail("failed rows go to a .csv, .jsonl or .parquet file");
}

void write_failed_rows(const PlannedSuite& suite, const std::vector<FailedRows>& faults, const std::string& path,
                       const Descriptor& out, const Resources& resources) {
  const Shape shape(suite, faults);
  const auto writer = row_writer(path, out, shape.columns);
  for (size_t i = 0; i < suite.tables.size(); ++i)
    write_table(suite.tables[i], faults[i], shape, i, *writer, resources);
  writer->finish();
}

}  // namespace sluice
