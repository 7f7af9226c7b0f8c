// Spreads the scan of a table over threads.
#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/memory.h"
#include "table/table.h"

namespace sluice {

/// Gives a part's batches the table's columns, adding those that the part lacks or takes from its folders.
class Table::Widener {
 public:
  Widener(const Table& table, const ScanRequest& request)
      : table_(table), request_(request), constants_(request.columns.size()) {
    wide_.columns.resize(table.columns_.size());
  }

  void start_part(size_t part) {
    part_ = part;
    dictionary_id_ = new_dictionary_id();
  }

  const Batch& widen(const Batch& batch) {
    const Part& part = table_.parts_[part_];
    if ((batch.first_row + batch.size) >> kRowBits != 0)
      fail("a file has more rows than the limit of {}", uint64_t{1} << kRowBits);
    wide_.first_row = batch.first_row;
    wide_.size = batch.size;
    wide_.malformed = batch.malformed;
    wide_.raw = batch.raw;
    const size_t stored = part.source->columns().size();
    size_t taken = 0;
    for (size_t i = 0; i < request_.columns.size(); ++i) {
      const size_t column = request_.columns[i];
      const bool is_stored = table_.position_in(part_, column) < stored;
      if (is_stored) {
        wide_.columns[column] = batch.columns[taken];
        ++taken;
        continue;
      }
      constants_[i] = table_.supplied_value(part_, column);
      if (zeros_.size() < batch.size) zeros_.resize(batch.size);
      wide_.columns[column] = {
          table_.columns_[column].type, Layout::Values, &constants_[i], nullptr, zeros_.data(), 1, dictionary_id_};
    }
    return wide_;
  }

 private:
  const Table& table_;
  const ScanRequest& request_;
  size_t part_ = 0;
  uint64_t dictionary_id_ = 0;
  Batch wide_;
  std::vector<Value> constants_;
  std::vector<uint32_t> zeros_;
};

namespace {

/// A cell of a batch, and what is computed from it.
constexpr uint64_t kBytesPerCell = 32;
/// A block of text, with where its fields are and views of them.
constexpr uint64_t kBytesPerTextByte = 8;

/// Very wide batches have fewer rows, so that one reader always fits.
size_t batch_rows_for(const ScanRequest& request) {
  const uint64_t row_bytes = kBytesPerCell * (request.columns.size() + 1);
  return std::clamp<uint64_t>(reader_budget(request.resources) / 4 / row_bytes, 1, request.resources.batch_rows);
}

/// A JSON record of a few bytes has a cell in every column, so the more columns there are, the less text is taken.
size_t json_block_bytes(const ScanRequest& request) {
  constexpr size_t kFewColumns = 64;
  const size_t usual = request.resources.block_bytes;
  return std::max(usual / (request.columns.size() / kFewColumns + 1), std::min<size_t>(usual, 4096));
}

/// What a thread holds for the batch that it works on.
uint64_t batch_memory(FileFormat format, const ScanRequest& request) {
  const Resources& resources = request.resources;
  const uint64_t row_bytes = kBytesPerCell * request.columns.size();
  if (is_columnar(format)) return resources.batch_rows * row_bytes;
  constexpr uint64_t kShortRecord = 32;
  const uint64_t absent_cells = format == FileFormat::Json ? resources.block_bytes / kShortRecord * row_bytes : 0;
  return resources.block_bytes * kBytesPerTextByte + absent_cells;
}

}  // namespace

ScanRequest Table::request_for(size_t part, const ScanRequest& request) const {
  ScanRequest own{.raw = request.raw, .resources = request.resources};
  for (size_t i = 0; i < request.columns.size(); ++i) {
    const size_t position = position_in(part, request.columns[i]);
    if (position >= parts_[part].source->columns().size()) continue;
    own.columns.push_back(position);
    own.needs_values.push_back(request.needs_values_of(i));
  }
  own.resources.batch_rows = batch_rows_for(request);
  if (parts_[part].format == FileFormat::Json) own.resources.block_bytes = json_block_bytes(request);
  return own;
}

unsigned Table::workers(const ScanRequest& request) const {
  const Resources& resources = request.resources;
  uint64_t bytes = 0;
  for (const Part& part : parts_) bytes += part.source->size_hint() + resources.block_bytes / 8;
  unsigned threads = std::clamp<uint64_t>(bytes / resources.block_bytes / 4, 1, resources.threads);
  for (size_t part = 0; part < parts_.size() && threads > 1; ++part) {
    ScanRequest own = request_for(part, request);
    own.resources.threads = threads;
    try {
      const uint64_t each = parts_[part].source->memory_per_reader(own) + batch_memory(parts_[part].format, own);
      threads = threads_within(reader_budget(resources), each, threads);
    } catch (const Error&) {
      // The scan will meet the same fault, and report it in its turn.
      return 1;
    }
  }
  return threads;
}

void Table::scan_part(size_t part, const ScanRequest& request, const std::function<void(const Batch&)>& consume) const {
  Widener widener(*this, request);
  widener.start_part(part);
  const auto pass = parts_[part].source->scan(request_for(part, request));
  {
    const auto reader = pass->reader();
    for (Batch batch; reader->next(batch);) consume(widener.widen(batch));
  }
  pass->finish();
}

/// One pass over a table by several threads. Each takes whole parts while there are any, and then helps with those
/// that are not done.
class Table::ParallelScan {
 public:
  /// The request's resources must hold the number of threads that there will be.
  ParallelScan(const Table& table, const ScanRequest& request, const std::string& name, const Consumer& consume)
      : table_(table),
        request_(request),
        consume_(consume),
        heartbeat_(request.resources, name),
        parts_(table.parts_.size()),
        broken_part_(parts_.size()) {}

  void leave_out(size_t part) { parts_[part].drained = true; }

  /// Returns the number of rows.
  uint64_t run() {
    run_workers(request_.resources.threads, [this](unsigned number, const std::atomic<bool>& stop) {
      Worker worker{number, stop, Widener(table_, request_)};
      for (size_t part = next_part_++; part < parts_.size(); part = next_part_++) try_part(worker, part);
      for (size_t part = 0; part < parts_.size(); ++part) try_part(worker, part);
    });
    if (broken_part_ < parts_.size()) std::rethrow_exception(failure_);
    return rows_;
  }

 private:
  struct Worker {
    unsigned number;
    const std::atomic<bool>& stop;
    Widener widener;
  };

  /// The first thread to come starts it, and the last to leave finishes it.
  struct PartScan {
    std::mutex mutex;
    std::unique_ptr<Scan> scan;
    int readers = 0;
    bool drained = false;
  };

  [[nodiscard]] bool is_given_up(const Worker& worker, size_t part) const {
    return worker.stop || part >= broken_part_;
  }

  void try_part(Worker& worker, size_t part) {
    if (is_given_up(worker, part)) return;
    try {
      Scan* scan = join(part);
      if (scan == nullptr) return;
      const bool read_to_end = read(worker, part, *scan);
      if (read_to_end) leave(part);
    } catch (const Error&) {
      keep_failure(part, std::current_exception());
    }
  }

  /// Null if the part has no rows left.
  Scan* join(size_t part) {
    PartScan& shared = parts_[part];
    const std::scoped_lock lock(shared.mutex);
    if (shared.drained) return nullptr;
    if (!shared.scan) shared.scan = table_.parts_[part].source->scan(table_.request_for(part, request_));
    ++shared.readers;
    return shared.scan.get();
  }

  /// False if it gave up before the end.
  bool read(Worker& worker, size_t part, Scan& scan) {
    worker.widener.start_part(part);
    const auto reader = scan.reader();
    for (Batch batch; reader->next(batch);) {
      consume_(worker.number, part, worker.widener.widen(batch));
      rows_ += batch.size;
      if (worker.number == 0) heartbeat_.beat(rows_);
      if (is_given_up(worker, part)) return false;
    }
    return true;
  }

  void leave(size_t part) {
    PartScan& shared = parts_[part];
    const std::scoped_lock lock(shared.mutex);
    shared.drained = true;
    --shared.readers;
    if (shared.readers > 0) return;
    const std::unique_ptr<Scan> scan = std::move(shared.scan);
    scan->finish();
  }

  /// Of several broken files the first is reported, whichever thread gets to its fault first.
  void keep_failure(size_t part, std::exception_ptr failure) {
    const std::scoped_lock lock(failure_mutex_);
    if (part >= broken_part_) return;
    failure_ = std::move(failure);
    broken_part_ = part;
  }

  const Table& table_;
  const ScanRequest& request_;
  const Consumer& consume_;
  Heartbeat heartbeat_;
  std::vector<PartScan> parts_;
  std::atomic<size_t> next_part_ = 0;
  std::atomic<uint64_t> rows_ = 0;

  std::mutex failure_mutex_;
  /// The part that `failure_` is of, or the number of parts.
  std::atomic<size_t> broken_part_;
  std::exception_ptr failure_;
};

uint64_t Table::scan(const ScanRequest& request, const std::string& name, const Consumer& consume,
                     std::span<const size_t> only) const {
  SLUICE_ASSERT(std::ranges::is_sorted(only));
  ScanRequest fitted = request;
  fitted.resources.threads = workers(request);
  ParallelScan pass(*this, fitted, name, consume);
  for (size_t part = 0; part < parts_.size(); ++part) {
    const bool is_wanted = only.empty() || std::ranges::binary_search(only, part);
    if (!is_wanted) pass.leave_out(part);
  }
  const uint64_t rows = pass.run();
  return_freed_memory(request.resources);
  return rows;
}

}  // namespace sluice
