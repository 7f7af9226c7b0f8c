// Both tables' rows are packed into partitions by their keys, and each partition is then paired by itself.
#include <algorithm>
#include <deque>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"
#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"
#include "exec/native/keys/partitions.h"
#include "exec/native/keys/untyped_keys.h"
#include "exec/native/match/readings.h"
#include "exec/native/match/row_pairer.h"

namespace sluice {
namespace {

/// What a Match reads of one table.
struct Operands {
  const std::vector<ExprPtr>& keys;
  const std::vector<ExprPtr>& values;
  ExprPtr filter;
};

/// The keys of a partition whose hashes leave one remainder.
struct Slice {
  size_t partition;
  uint64_t divisor;
  uint64_t remainder;

  [[nodiscard]] bool holds(uint64_t hash) const { return divisor == 1 || (hash >> 32) % divisor == remainder; }
};

/// The rows of one table.
class RowStore {
 public:
  RowStore(MatchSide side, Operands own, Operands partners, const MatchTerms& terms, const JobSetting& setting)
      : side_(side), terms_(terms), own_(std::move(own)), partners_(std::move(partners)) {
    for (unsigned i = 0; i < setting.workers; ++i) writers_.emplace_back(setting.key_quota, own_);
  }

  void add(Rows& rows, DifferenceLog& log) {
    Writer& writer = writers_[rows.worker];
    const std::vector<const Vector*> parts = key_parts(rows, writer);
    const uint8_t* outcomes = rows.select(key_outcomes(parts, nullptr, Nulls::Equal, rows), own_.filter);
    const std::string_view* keys = writer.encoder.encode(parts, rows.size, nullptr, *own_.keys[0]->locale);
    const std::string_view* packed = writer.packer.pack(keys, columns_in(rows, writer), rows.size, side_);
    for (size_t row = 0; row < rows.size; ++row) {
      if (outcomes[row] == kTrue) [[likely]] {
        writer.partitions.append(hash_bytes(keys[row]), rows.first + row, packed[row]);
      } else if (outcomes[row] == kUndecidable) {
        log.add_unreadable_key(side_, rows.first + row);
      }
    }
    writer.partitions.spill_if_full();
  }

  [[nodiscard]] uint64_t entries(size_t partition) const {
    uint64_t total = 0;
    for (const Writer& writer : writers_) total += writer.partitions.entries(partition);
    return total;
  }

  /// The most that a RowPairer holds for these rows.
  [[nodiscard]] uint64_t bytes_to_pair(size_t partition) const {
    uint64_t total = entries(partition) * RowPairer::kBytesPerKey;
    for (const Writer& writer : writers_) total += writer.partitions.spilled_bytes(partition);
    return total;
  }

  /// Calls `visit(hash, key, entry, lasting)`.
  template <typename Visit>
  void each_entry(const Slice& slice, Buffer<char>& scratch, Visit visit) const {
    for (const Writer& writer : writers_) {
      writer.partitions.each_run(slice.partition, scratch, [&](std::span<char> run, bool lasting) {
        for (char *at = run.data(), *end = at + run.size(); at < end; at += Entry(at).size()) {
          __builtin_prefetch(at + 1024);
          const std::string_view key = PackedRow(Entry(at).key()).key();
          const uint64_t hash = hash_bytes(key);
          if (slice.holds(hash)) visit(hash, key, Entry(at), lasting);
        }
      });
    }
  }

 private:
  struct alignas(64) Writer {
    Writer(uint64_t quota, const Operands& own)
        : partitions(quota), typed_parts(own.keys.size()), columns(own.values.size()) {}

    Partitions partitions;
    std::vector<VectorStore> typed_parts;
    std::vector<VectorStore> columns;
    KeyEncoder encoder;
    RowPacker packer;
  };

  const Vector& values_of(const MatchTerms::Pair& pair, const Expr& own, const Expr& partner, Rows& rows,
                          VectorStore& store) const {
    const bool yields = side_ == MatchSide::Ours ? pair.ours_yields : pair.theirs_yields;
    return yields ? read_without_loss(own, partner, rows.evaluator, rows.size, store) : rows.evaluator.values(own);
  }

  std::vector<const Vector*> key_parts(Rows& rows, Writer& writer) const {
    std::vector<const Vector*> parts;
    for (size_t i = 0; i < own_.keys.size(); ++i) {
      const Expr& key = *own_.keys[i];
      const Expr& partner = *partners_.keys[i];
      VectorStore& store = writer.typed_parts[i];
      parts.push_back(are_untyped(key, partner)
                          ? &type_keys_without_loss(rows.evaluator.values(key), rows.size, key, partner, store)
                          : &values_of(terms_.keys[i], key, partner, rows, store));
    }
    return parts;
  }

  std::vector<const Vector*> columns_in(Rows& rows, Writer& writer) const {
    std::vector<const Vector*> columns;
    for (size_t i = 0; i < own_.values.size(); ++i)
      columns.push_back(&values_of(terms_.values[i], *own_.values[i], *partners_.values[i], rows, writer.columns[i]));
    return columns;
  }

  MatchSide side_;
  const MatchTerms& terms_;
  Operands own_;
  Operands partners_;
  std::deque<Writer> writers_;
};

class MatchJob : public Job {
 public:
  MatchJob(const Match& match, const Operands& ours, const Operands& theirs, const JobSetting& setting)
      : resources_(setting.resources),
        ours_(MatchSide::Ours, ours, theirs, *match.terms, setting),
        theirs_(MatchSide::Theirs, theirs, ours, *match.terms, setting),
        logs_(setting.workers, DifferenceLog(match, setting)) {}

  const uint8_t* take(Rows& rows) override {
    ours_.add(rows, logs_[rows.worker]);
    return nullptr;
  }

  void take_other(Rows& rows, const OtherTable& /*other*/) override { theirs_.add(rows, logs_[rows.worker]); }

  [[nodiscard]] bool finds_failures_late() const override { return true; }

  void finish(Metric& out) override {
    pair_rows();
    DifferenceLog::finish(logs_, out);
  }

 private:
  struct alignas(64) Worker {
    explicit Worker(DifferenceLog& log) : pairer(log) {}

    RowPairer pairer;
    Buffer<char> scratch;
  };

  [[nodiscard]] uint64_t bytes_to_pair(size_t partition) const {
    return ours_.bytes_to_pair(partition) + theirs_.bytes_to_pair(partition);
  }

  [[nodiscard]] std::vector<Slice> slices_within(uint64_t budget) const {
    // Each slice reads its whole partition, so their number is capped even if that oversteps the budget.
    constexpr uint64_t kMostInOnePartition = 64;
    std::vector<Slice> slices;
    for (size_t partition = 0; partition < kPartitions; ++partition) {
      const uint64_t bytes = bytes_to_pair(partition);
      const uint64_t divisor = std::min((bytes + budget - 1) / budget, kMostInOnePartition);
      for (uint64_t remainder = 0; remainder < divisor; ++remainder) slices.push_back({partition, divisor, remainder});
    }
    return slices;
  }

  void pair_rows() {
    uint64_t largest = 1;
    uint64_t rows = 0;
    for (size_t partition = 0; partition < kPartitions; ++partition) {
      largest = std::max(largest, bytes_to_pair(partition));
      rows += ours_.entries(partition);
    }
    // The stores were given most of the memory limit, and this is the rest.
    const uint64_t rest = resources_.memory_limit / 5;
    Resources resources = resources_;
    resources.threads = threads_within(std::max<uint64_t>(rest, 4 << 20), largest, logs_.size());
    const std::vector<Slice> slices = slices_within(std::max<uint64_t>(rest / resources.threads, 1 << 14));
    std::vector<Worker> workers(logs_.begin(), logs_.end());
    Heartbeat heartbeat(resources_, "");
    for_each_index(resources, slices.size(), [&](unsigned worker, size_t slice) {
      pair_slice(slices[slice], workers[worker]);
      if (worker == 0) heartbeat.beat(rows);
    });
  }

  void pair_slice(const Slice& slice, Worker& worker) const {
    RowPairer& pairer = worker.pairer;
    theirs_.each_entry(slice, worker.scratch, [&](auto... row) { pairer.add_theirs(row...); });
    ours_.each_entry(slice, worker.scratch, [&](auto... row) { pairer.add_ours(row...); });
    pairer.settle();
  }

  const Resources& resources_;
  RowStore ours_;
  RowStore theirs_;
  /// One for each thread.
  std::vector<DifferenceLog> logs_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Match& match, const ExprPtr& filter, const JobSetting& setting) {
  const Operands ours{match.keys, match.values, filter};
  const Operands theirs{match.other.keys, match.other.values, match.other.filter};
  return std::make_unique<MatchJob>(match, ours, theirs, setting);
}

}  // namespace sluice
