// A Parquet file as a source. From the top down:
//
//   parquet_file   the footer and the columns
//   row_cursor     one thread's place in the file, with a cursor on each column of a row group
//   page_cursor    such a cursor for the usual columns, over pages, plain and rle_decoder
//   plugin/        Arrow, for the other columns, and for rare codecs and encodings
#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/formats.h"
#include "formats/parquet/parquet_file.h"
#include "formats/parquet/reader_memory.h"
#include "formats/parquet/row_cursor.h"

namespace sluice {
namespace {

/// Rows of one row group, which one thread reads.
struct Stretch {
  uint64_t start = 0;
  uint64_t end = 0;
};

/// A large row group is shared out. Each thread then skips the pages of the others' stretches.
std::vector<Stretch> stretches_of(const Footer& footer, const Resources& resources) {
  constexpr uint64_t kStretchesPerThread = 4;
  constexpr uint64_t kLeastBatches = 64;
  const uint64_t least_rows =
      std::max<uint64_t>(footer.rows() / resources.threads / kStretchesPerThread, kLeastBatches * resources.batch_rows);
  std::vector<Stretch> stretches;
  for (size_t group = 0; group < footer.groups.size(); ++group) {
    const uint64_t first = footer.starts[group];
    const uint64_t rows = footer.rows_in(group);
    if (rows == 0) continue;
    const uint64_t pieces = std::max<uint64_t>(rows / least_rows, 1);
    for (uint64_t piece = 0; piece < pieces; ++piece)
      stretches.push_back({first + rows * piece / pieces, first + rows * (piece + 1) / pieces});
  }
  return stretches;
}

class ParquetScan : public Scan {
 public:
  ParquetScan(const ParquetFile& file, ScanRequest request)
      : file_(file), request_(std::move(request)), stretches_(stretches_of(file.footer(), request_.resources)) {}

  std::unique_ptr<Reader> reader() override { return std::make_unique<ParquetReader>(*this); }
  void finish() override { file_.file().require_unchanged(); }

 private:
  class ParquetReader : public Reader {
   public:
    explicit ParquetReader(ParquetScan& scan)
        : scan_(scan), cursor_(scan.file_, scan.request_.resources, Ambiguous::Fail) {
      cursor_.start(scan.request_);
    }

    bool next(Batch& batch) override {
      if (unread_.start == unread_.end) {
        const size_t claimed = scan_.next_stretch_.fetch_add(1);
        if (claimed >= scan_.stretches_.size()) return false;
        unread_ = scan_.stretches_[claimed];
      }
      const size_t most = std::min(unread_.end - unread_.start, scan_.request_.resources.batch_rows);
      guarded(scan_.file_.error_context(), [&] { cursor_.read(unread_.start, most, batch); });
      unread_.start += batch.size;
      return true;
    }

   private:
    ParquetScan& scan_;
    RowCursor cursor_;
    Stretch unread_;
  };

  const ParquetFile& file_;
  ScanRequest request_;
  std::vector<Stretch> stretches_;
  std::atomic<size_t> next_stretch_ = 0;
};

/// The column's value in each of the rows, as the fields of one record, which keeps their text.
Record fetch_column(RowCursor& cursor, size_t column, std::span<const uint64_t> rows) {
  cursor.start({.columns = {column}});
  Record values;
  Batch batch;
  for (const uint64_t row : rows) {
    cursor.read(row, 1, batch);
    values.add("", batch.columns[0].at(0));
  }
  return values;
}

class ParquetSource : public Source {
 public:
  explicit ParquetSource(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return file_.columns(); }

  [[nodiscard]] uint64_t size_hint() const override {
    // A small file can hold very many rows.
    constexpr uint64_t kLeastBytesPerRow = 16;
    return std::max(file_.file().size, file_.footer().rows() * kLeastBytesPerRow);
  }

  [[nodiscard]] uint64_t memory_per_reader(const ScanRequest& request) const override {
    return reader_memory(file_, request);
  }

  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<ParquetScan>(file_, request);
  }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& allowed) override {
    const std::vector<Record> by_column = fetch_columns(rows, allowed);
    std::vector<Record> records(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      records[i].row = rows[i] + 1;
      for (size_t c = 0; c < columns().size(); ++c)
        records[i].add(columns()[c].name, by_column[c].fields[i].value, columns()[c].child);
    }
    return records;
  }

 private:
  /// Each thread takes a column at a time, so that it holds the pages of only one.
  [[nodiscard]] std::vector<Record> fetch_columns(std::span<const uint64_t> rows, const Resources& allowed) const {
    uint64_t per_thread = 0;
    for (size_t column = 0; column < columns().size(); ++column)
      per_thread = std::max(per_thread, reader_memory(file_, {.columns = {column}, .resources = allowed}));
    Resources resources = allowed;
    resources.threads = threads_within(reader_budget(allowed), per_thread, allowed.threads);
    std::vector<Record> by_column(columns().size());
    std::vector<std::optional<RowCursor>> cursors(resources.threads);
    for_each_index(resources, columns().size(), [&](unsigned worker, size_t column) {
      guarded(file_.error_context(), [&] {
        if (!cursors[worker]) cursors[worker].emplace(file_, resources, Ambiguous::ShowAsUnreadable);
        by_column[column] = fetch_column(*cursors[worker], column, rows);
      });
    });
    return by_column;
  }

  ParquetFile file_;
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::shared_ptr<const File>& file, const OpenRequest& /*open_request*/) {
  return std::make_unique<ParquetSource>(file);
}

}  // namespace sluice
