#include "publish/failed_rows.h"

#include <algorithm>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/row_writer.h"
#include "formats/text/lines.h"
#include "publish/failed_rows_shape.h"
#include "publish/in_order.h"

namespace sluice {
namespace {

/// About how much of a batch is encoded at a time. Each piece costs some work for every column.
size_t piece_bytes(const FailedRowsShape& shape) { return std::max<size_t>(1 << 20, shape.columns().size() * 2048); }

/// One thread's view of a table's batches as the file's columns.
class Reshaper {
 public:
  Reshaper(const PlannedTable& table, const FailedRows& failed, const FailedRowsShape& shape, size_t number)
      : table_(table), failed_(failed), shape_(shape), mappings_(shape.mappings_of(number)) {
    for (const auto& mapping : mappings_) masked_.push_back(table.masks.touches(name_of(mapping)));
  }

  /// Encodes the batch's failed rows, a piece at a time, and accounts to `out` for all of its rows.
  void encode(size_t part, const Batch& batch, const RowWriter& writer, InOrder& out) {
    const RowId first = row_id(part, batch.first_row);
    const bool any_failed = failed_.rows().mark(first, batch.size, marks_.room(batch.size));
    if (!any_failed) {
      out.add(first, batch.size, "");
      return;
    }
    start_batch(batch);
    const std::vector<Vector> columns = reshape(part, batch);
    weigh(columns);
    size_t covered = 0;
    for (size_t start = 0; start < rows_.size();) {
      const size_t end = end_of_piece(start);
      const size_t next = end < rows_.size() ? rows_[end] : batch.size;
      out.add(first + covered, next - covered, writer.encode(columns, std::span(rows_).subspan(start, end - start)));
      covered = next;
      start = end;
    }
  }

 private:
  [[nodiscard]] const std::string& name_of(const FailedRowsShape::Mapping& mapping) const {
    return table_.data->columns()[mapping.in_table].name;
  }

  /// Both are positions among the failed rows.
  [[nodiscard]] size_t end_of_piece(size_t start) const {
    const size_t most = piece_bytes(shape_);
    size_t end = start;
    for (size_t bytes = 0; end < rows_.size() && bytes < most; ++end) bytes += weights_[end];
    return end;
  }

  /// Roughly the bytes that each failed row will take.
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
  void start_batch(const Batch& batch) {
    size_ = batch.size;
    rows_.resize(size_);
    size_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      // With no branch: the next row takes this one's place, unless this one failed.
      rows_[count] = row;
      count += marks_[row];
    }
    rows_.resize(count);
    zeros_.resize(size_);
    arena_.clear();
    stores_in_use_ = 0;
  }

  std::vector<Vector> reshape(size_t part, const Batch& batch) {
    std::vector<Vector> columns(shape_.columns().size(), constant({}));
    for (size_t i = 0; i < mappings_.size(); ++i) {
      const Vector& own = batch.columns[mappings_[i].in_table];
      columns[mappings_[i].in_file] = masked_[i] ? hidden(name_of(mappings_[i]), own) : own;
    }
    // A malformed record goes whole into the first column, unless it could hold a masked value.
    const bool shows_malformed = batch.malformed != nullptr && !table_.hides_malformed && !mappings_.empty();
    if (shows_malformed) {
      Vector& leading = columns[mappings_[0].in_file];
      leading = computed([&](size_t row) {
        return batch.malformed[row] != 0 ? Value::of(Kind::Cell, without_line_end(batch.raw[row])) : leading.at(row);
      });
    }
    fill_added(columns, part, batch);
    return columns;
  }

  void fill_added(std::vector<Vector>& columns, size_t part, const Batch& batch) {
    const FailedRowsShape::Added& added = shape_.added();
    const RowId first = row_id(part, batch.first_row);
    const auto& file = table_.data->parts()[part].file;
    if (file) columns[added.file] = constant(Value::of(Kind::Text, file->name));
    columns[added.row] = computed([&](size_t row) { return Value::integer(batch.first_row + row + 1); });
    columns[added.failed_checks] = computed([&](size_t row) {
      checks_.clear();
      failed_.append_checks(first + row, checks_);
      return Value::of(Kind::Text, arena_.keep(checks_));
    });
    if (added.table) columns[*added.table] = constant(Value::of(Kind::Text, table_.spec.name));
  }

  /// It lasts for this batch.
  Value* room(size_t count) {
    if (stores_in_use_ == stores_.size()) stores_.emplace_back();
    Buffer<Value>& store = stores_[stores_in_use_];
    ++stores_in_use_;
    return store.room(count);
  }

  Vector constant(const Value& value) {
    Value* only = room(1);
    *only = value;
    return {.data = only, .codes = zeros_.data(), .entries = 1};
  }

  /// Only the failed rows get a value.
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
  const FailedRows& failed_;
  const FailedRowsShape& shape_;
  const std::vector<FailedRowsShape::Mapping>& mappings_;
  std::vector<bool> masked_;
  size_t size_ = 0;
  Buffer<uint8_t> marks_;
  /// The batch's failed rows.
  std::vector<uint32_t> rows_;
  std::vector<size_t> weights_;
  std::vector<uint32_t> zeros_;
  std::vector<Buffer<Value>> stores_;
  size_t stores_in_use_ = 0;
  std::string checks_;
  Arena arena_;
};

void write_table(const PlannedTable& table, const FailedRows& failed, const FailedRowsShape& shape, size_t number,
                 RowWriter& writer, const Resources& resources) {
  const std::vector<size_t> parts = failed.rows().parts();
  if (parts.empty()) return;
  ScanRequest request{.raw = true, .resources = resources};
  for (const auto& mapping : shape.mappings_of(number)) request.columns.push_back(mapping.in_table);
  // Encoding holds a piece several times over.
  request.resources.threads = threads_within(writer_budget(resources), 6 * piece_bytes(shape), resources.threads);
  request.resources.threads = table.data->workers(request);
  std::vector<Reshaper> workers;
  for (unsigned i = request.resources.threads; i > 0; --i) workers.emplace_back(table, failed, shape, number);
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

void require_collectable(const PlannedTable& table) {
  if (table.data && table.data->residence() == Residence::Engine)
    fail("the rows of {} are never collected; write the frame that `failed_rows()` gives", table.spec.name);
}

void require_failed_rows_format(const std::string& path) {
  const std::optional<FileFormat> named = format_by_name(path);
  if (!named || !has_row_writer(*named)) fail("failed rows go to a .csv, .jsonl or .parquet file");
}

void write_failed_rows(const PlannedSuite& suite, const std::vector<FailedRows>& failed, const std::string& path,
                       OutputStream& out, const Resources& resources, std::optional<size_t> only_table) {
  const FailedRowsShape shape(suite, failed, only_table);
  const auto writer = row_writer(path, out, shape.columns());
  for (size_t i = 0; i < suite.tables.size(); ++i) {
    if (!only_table || i == *only_table) write_table(suite.tables[i], failed[i], shape, i, *writer, resources);
  }
  writer->finish();
}

}  // namespace sluice
