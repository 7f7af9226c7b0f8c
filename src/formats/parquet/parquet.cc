// A Parquet file as a source. The usual columns and pages are decoded here, and the rest by the general reader.
#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/parquet/calendar.h"
#include "formats/parquet/cursor.h"
#include "formats/parquet/damage.h"
#include "formats/parquet/reader_memory.h"
#include "formats/parquet/verify.h"

namespace sluice {
namespace {

class ParquetSource : public Source {
 public:
  explicit ParquetSource(std::shared_ptr<const File> file)
      : file_(std::move(file)),
        context_(damage_context(*file_)),
        footer_(guarded(context_, [&] { return Footer(*file_); })) {
    footer_.plain ? take_leaves() : guarded(context_, [&] { ask_general_reader(); });
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] uint64_t size_hint() const override { return std::max(file_->size, footer_.starts.back() * 16); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<ParquetScan>(*this, request);
  }

  [[nodiscard]] uint64_t memory_per_reader(const ScanRequest& request) const override {
    uint64_t most = 0;
    for (const size_t column : request.columns)
      most += memory_for(column, [&](int leaf) { return most_page_memory(footer_, leaf); });
    // With memory to spare, no page need be looked at.
    if (most <= reader_share(request.resources) / 2) return most;
    uint64_t likely = 0;
    const auto bytes = file_->open();
    for (const size_t column : request.columns) {
      likely += memory_for(column, [&](int leaf) {
        return guarded(context_, [&] { return likely_page_memory(*bytes, footer_, leaf); });
      });
    }
    return std::min(most, likely);
  }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& allowed) override {
    uint64_t each = 0;
    for (size_t column = 0; column < columns_.size(); ++column)
      each = std::max(each, memory_per_reader({.columns = {column}, .resources = allowed}));
    Resources resources = allowed;
    resources.threads = threads_within(reader_budget(allowed), each, allowed.threads);
    std::vector<Record> by_column(columns_.size());
    std::vector<std::optional<Cursors>> workers(resources.threads);
    for_each_index(resources, columns_.size(), [&](unsigned worker, size_t column) {
      guarded(context_, [&] {
        if (!workers[worker]) workers[worker].emplace(*this, resources, Ambiguous::ShowAsUnreadable);
        Cursors& cursors = *workers[worker];
        cursors.start({.columns = {column}});
        Batch batch;
        for (const uint64_t row : rows) {
          cursors.read(row, 1, batch);
          by_column[column].add("", batch.columns[0].at(0));
        }
      });
    });
    std::vector<Record> records(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      records[i].row = rows[i] + 1;
      for (size_t c = 0; c < columns_.size(); ++c)
        records[i].add(columns_[c].name, by_column[c].fields[i].value, columns_[c].child);
    }
    return records;
  }

 private:
  /// One thread's cursors on the columns of a request.
  class Cursors {
   public:
    Cursors(const ParquetSource& source, const Resources& resources, Ambiguous ambiguous)
        : source_(source), ambiguous_(ambiguous), share_(reader_share(resources)), bytes_(source.file_->open()) {}

    void start(ScanRequest request) {
      request_ = std::move(request);
      group_.reset();
      const size_t count = request_.columns.size();
      while (memories_.size() < count) memories_.emplace_back(pool_, std::max<size_t>(share_ / 8 / count, 64 << 10));
    }

    /// Reads from a row of the file: at least one row, and at most `most`.
    void read(uint64_t row, size_t most, Batch& batch) {
      const auto& starts = source_.footer_.starts;
      if (!group_ || row >= starts[*group_ + 1]) open(std::ranges::upper_bound(starts, row) - starts.begin() - 1);
      batch.first_row = row;
      batch.size = most;
      for (size_t i = 0; i < cursors_.size(); ++i) {
        const size_t available = seek(i, static_cast<int64_t>(row - starts[*group_]));
        if (available > starts[*group_ + 1] - row) fail_damaged("a column has more rows than its row group");
        batch.size = std::min(batch.size, available);
      }
      batch.columns.resize(cursors_.size());
      for (size_t i = 0; i < cursors_.size(); ++i) batch.columns[i] = cursors_[i]->read(batch.size);
    }

   private:
    void open(size_t group) {
      group_ = group;
      cursors_.clear();
      for (size_t i = 0; i < request_.columns.size(); ++i) {
        const size_t column = request_.columns[i];
        const int leaf = source_.leaves_[column];
        cursors_.push_back(leaf < 0 ? general_cursor(i) : own_cursor(i, leaf));
      }
    }

    std::unique_ptr<ColumnCursor> own_cursor(size_t i, int leaf) {
      const Type& type = source_.columns_[request_.columns[i]].type;
      return in_gregorian(
          i, leaf,
          page_cursor(*bytes_, source_.footer_, *group_, leaf, type, request_.needs_values_of(i), memories_[i]));
    }

    std::unique_ptr<ColumnCursor> general_cursor(size_t i) {
      const GeneralReader& general = source_.general();
      const size_t column = request_.columns[i];
      for (const int leaf : general.leaves_read(column)) require_known_levels(*bytes_, source_.footer_, *group_, leaf);
      if (!session_) session_ = general.open(pool_);
      return in_gregorian(i, general.leaves[column], session_->cursor(*group_, column, request_.needs_values_of(i)));
    }

    [[nodiscard]] std::unique_ptr<ColumnCursor> in_gregorian(size_t i, int leaf,
                                                             std::unique_ptr<ColumnCursor> cursor) const {
      if (leaf < 0 || !request_.needs_values_of(i)) return cursor;
      const Footer& footer = source_.footer_;
      const Column& column = source_.columns_[request_.columns[i]];
      const Calendar calendar = calendar_of(footer, column.type, footer.leaves[leaf].physical);
      if (calendar == Calendar::Gregorian) return cursor;
      return gregorian_cursor(std::move(cursor), calendar, footer,
                              format("column {} of {}", quote(column.name), footer.file_name), ambiguous_);
    }

    size_t seek(size_t i, int64_t row) try { return cursors_[i]->seek(row); } catch (const Declined&) {
      return (cursors_[i] = general_cursor(i))->seek(row);
    }

    const ParquetSource& source_;
    Ambiguous ambiguous_;
    uint64_t share_;
    SpillPool pool_{share_};
    ScanRequest request_;
    std::unique_ptr<Bytes> bytes_;
    std::unique_ptr<GeneralReader::Session> session_;
    std::deque<PageMemory> memories_;
    std::optional<size_t> group_;
    std::vector<std::unique_ptr<ColumnCursor>> cursors_;
  };

  struct ParquetScan : Scan {
    ParquetScan(const ParquetSource& owner, ScanRequest asked) : source(owner), request(std::move(asked)) {
      // A large row group is shared out. Each thread then skips the pages of the others' stretches.
      const uint64_t stretch = std::max<uint64_t>(source.footer_.starts.back() / request.resources.threads / 4,
                                                  64 * request.resources.batch_rows);
      for (size_t group = 0; group + 1 < source.footer_.starts.size(); ++group) {
        const uint64_t rows = source.footer_.starts[group + 1] - source.footer_.starts[group];
        const uint64_t pieces = std::max<uint64_t>(rows / stretch, 1);
        for (uint64_t piece = 1; piece <= pieces && rows > 0; ++piece)
          bounds.push_back(source.footer_.starts[group] + rows * piece / pieces);
      }
    }
    std::unique_ptr<Reader> reader() override { return std::make_unique<ParquetReader>(*this); }
    void finish() override { source.file_->require_unchanged(); }

    const ParquetSource& source;
    ScanRequest request;
    std::vector<uint64_t> bounds = {0};
    std::atomic<size_t> claimed = 0;
  };

  class ParquetReader : public Reader {
   public:
    explicit ParquetReader(ParquetScan& scan)
        : scan_(scan), cursors_(scan.source, scan.request.resources, Ambiguous::Fail) {
      cursors_.start(scan.request);
    }

    bool next(Batch& batch) override {
      if (row_ == end_) {
        const size_t stretch = scan_.claimed++;
        if (stretch + 1 >= scan_.bounds.size()) return false;
        row_ = scan_.bounds[stretch];
        end_ = scan_.bounds[stretch + 1];
      }
      guarded(scan_.source.context_,
              [&] { cursors_.read(row_, std::min(end_ - row_, scan_.request.resources.batch_rows), batch); });
      row_ += batch.size;
      return true;
    }

   private:
    ParquetScan& scan_;
    Cursors cursors_;
    uint64_t row_ = 0;
    uint64_t end_ = 0;
  };

  template <typename OfLeaf>
  [[nodiscard]] uint64_t memory_for(size_t column, OfLeaf of_leaf) const {
    if (leaves_[column] >= 0) return of_leaf(leaves_[column]);
    uint64_t bytes = general().batch_memory(column);
    for (const int leaf : general().leaves_read(column)) bytes += of_leaf(leaf);
    return bytes;
  }

  void take_leaves() {
    for (const Leaf& leaf : footer_.leaves) {
      leaves_.push_back(static_cast<int>(columns_.size()));
      columns_.push_back({leaf.name, *leaf.type, false, Kind::Any});
    }
  }

  void ask_general_reader() {
    columns_ = general().columns;
    leaves_ = general().leaves;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (leaves_[column] < 0) continue;
      const Leaf& leaf = footer_.leaves.at(leaves_[column]);
      const Type& type = columns_[column].type;
      const bool agreed = leaf.type == (type.kind == Kind::Duration ? Type{Kind::Integer} : type);
      if (leaf.repeated || !agreed) leaves_[column] = -1;
    }
  }

  /// Loaded when it is first needed, on any thread.
  const GeneralReader& general() const {
    const std::scoped_lock lock(mutex_);
    if (general_) return *general_;
    auto reader = formats().general_parquet_reader(*file_);
    if (reader->leaf_count != footer_.leaves.size()) fail_damaged("its two schemas disagree");
    if (footer_.plain && !std::ranges::equal(reader->columns, columns_, {}, &Column::type, &Column::type))
      fail_damaged("its two schemas disagree");
    return *(general_ = std::move(reader));
  }

  std::shared_ptr<const File> file_;
  std::string context_;
  Footer footer_;
  std::vector<Column> columns_;
  /// For each column, its leaf if a page cursor may read it, or else -1.
  std::vector<int> leaves_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<GeneralReader> general_;
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::shared_ptr<const File>& file, const OpenRequest& /*open_request*/) {
  return std::make_unique<ParquetSource>(file);
}

}  // namespace sluice
