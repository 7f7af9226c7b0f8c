// Spreads the scan of a table over threads.
#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "base/fail.h"
#include "source/table.h"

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

}  // namespace

ScanRequest Table::request_for(size_t part, const ScanRequest& request) const {
  ScanRequest own{.raw = request.raw, .resources = request.resources};
  for (size_t i = 0; i < request.columns.size(); ++i) {
    const size_t position = position_in(part, request.columns[i]);
    if (position >= parts_[part].source->columns().size()) continue;
    own.columns.push_back(position);
    own.needs_values.push_back(request.needs_values_of(i));
  }
  return own;
}

unsigned Table::workers(const Resources& resources) const {
  uint64_t bytes = 0;
  for (const Part& part : parts_) bytes += part.source->size_hint() + resources.block_bytes / 8;
  return std::clamp<uint64_t>(bytes / resources.block_bytes / 4, 1, resources.threads);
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
  std::vector<SharedScan> scans(parts_.size());
  for (size_t part = 0; part < scans.size() && !only.empty(); ++part)
    scans[part].drained = !std::ranges::binary_search(only, part);
  std::atomic<size_t> next_part = 0;
  std::atomic<uint64_t> rows = 0;
  // Of several broken files the first is reported, whichever thread gets to its fault first.
  std::atomic<size_t> broken_part = parts_.size();
  std::vector<std::exception_ptr> failures(parts_.size());
  Heartbeat heartbeat(request.resources, name);

  run_workers(workers(request.resources), [&](unsigned worker, const std::atomic<bool>& stop) {
    Widener widener(*this, request);
    const auto read = [&](size_t part) {
      SharedScan& shared = scans[part];
      std::unique_lock lock(shared.mutex);
      if (shared.drained) return;
      if (!shared.scan) shared.scan = parts_[part].source->scan(request_for(part, request));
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
  return rows;
}

}  // namespace sluice
