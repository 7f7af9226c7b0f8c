// Spreads the scan of a table over threads.
#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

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
    for (size_t i = 0, taken = 0; i < request_.columns.size(); ++i) {
      const size_t column = request_.columns[i];
      const size_t position = table_.position_in(part_, column);
      if (position < stored) {
        wide_.columns[column] = batch.columns[taken++];
        continue;
      }
      const auto* value = position != kAbsent ? &part.partition[position - stored].second : nullptr;
      constants_[i] = value != nullptr && *value ? Value::of(Kind::Cell, **value) : Value{};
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

/// One part's scan, which the first thread to come starts and the last to leave finishes.
struct SharedScan {
  std::mutex mutex;
  std::unique_ptr<Scan> scan;
  int readers = 0;
  bool drained = false;
};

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
  if (format == FileFormat::Parquet || format == FileFormat::Arrow) return resources.batch_rows * row_bytes;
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

uint64_t Table::scan(const ScanRequest& request, const std::string& name, const Consumer& consume,
                     std::span<const size_t> only) const {
  ScanRequest fitted = request;
  fitted.resources.threads = workers(request);
  std::vector<SharedScan> scans(parts_.size());
  for (size_t part = 0; part < scans.size() && !only.empty(); ++part)
    scans[part].drained = !std::ranges::binary_search(only, part);
  std::atomic<size_t> next_part = 0;
  std::atomic<uint64_t> rows = 0;
  // Of several broken files the first is reported, whichever thread gets to its fault first.
  std::atomic<size_t> broken_part = parts_.size();
  std::vector<std::exception_ptr> failures(parts_.size());
  Heartbeat heartbeat(request.resources, name);

  run_workers(fitted.resources.threads, [&](unsigned worker, const std::atomic<bool>& stop) {
    Widener widener(*this, request);
    const auto read = [&](size_t part) {
      SharedScan& shared = scans[part];
      std::unique_lock lock(shared.mutex);
      if (shared.drained) return;
      if (!shared.scan) shared.scan = parts_[part].source->scan(request_for(part, fitted));
      ++shared.readers;
      lock.unlock();
      widener.start_part(part);
      {
        const auto reader = shared.scan->reader();
        for (Batch batch; reader->next(batch);) {
          consume(worker, part, widener.widen(batch));
          const uint64_t so_far = rows += batch.size;
          if (worker == 0) heartbeat.beat(so_far);
          if (stop || part >= broken_part) return;
        }
      }
      lock.lock();
      shared.drained = true;
      if (--shared.readers == 0) std::exchange(shared.scan, nullptr)->finish();
    };
    const auto guarded = [&](size_t part) {
      try {
        if (!stop && part < broken_part) read(part);
      } catch (const Error&) {
        const std::scoped_lock lock(scans[part].mutex);
        if (!failures[part]) failures[part] = std::current_exception();
        for (size_t known = broken_part; part < known && !broken_part.compare_exchange_weak(known, part);) {
        }
      }
    };
    // Each thread takes whole files while there are any, and then helps with those that are not done.
    for (size_t part = 0; (part = next_part++) < parts_.size();) guarded(part);
    for (size_t part = 0; part < parts_.size(); ++part) guarded(part);
  });
  if (broken_part < parts_.size()) std::rethrow_exception(failures[broken_part]);
  return_freed_memory(request.resources);
  return rows;
}

}  // namespace sluice
