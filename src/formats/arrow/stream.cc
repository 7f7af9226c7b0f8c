#include "formats/arrow/stream.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <numeric>
#include <system_error>

#include "base/fail.h"
#include "base/text.h"
#include "formats/arrow/arrow_columns.h"
#include "formats/arrow/extremes.h"
#include "formats/arrow/stream_error.h"
#include "sluice/data.h"

namespace sluice {
namespace {

using Batches = std::vector<Owned<ArrowArray>>;

/// Reads the stream into `batches`, and gives the type that holds all of their values.
ArrowType read_all(ArrowStream& stream, Batches& batches) {
  const Owned<ArrowSchema> schema = stream.schema();
  ArrowType root(*schema);
  const bool has_infinite_times = !arrow_metadata(*schema, "sluice.infinite_times").empty();
  while (Owned<ArrowArray> batch = stream.next()) {
    make_room_for_extremes(root, *batch, has_infinite_times);
    batches.push_back(std::move(batch));
  }
  return root;
}

class HeldBatches : public Source {
 public:
  explicit HeldBatches(ArrowStream stream) : columns_(read_all(stream, batches_)) {
    for (const Owned<ArrowArray>& batch : batches_) starts_.push_back(starts_.back() + batch->length);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_.columns(); }
  [[nodiscard]] uint64_t rows() const { return starts_.back(); }
  [[nodiscard]] uint64_t size_hint() const override { return rows() * 16; }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override { return std::make_unique<HeldScan>(*this, request); }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& /*resources*/) override {
    std::vector<Record> records(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t batch = batch_of(rows[i]);
      columns_.read_whole(*batches_[batch], rows[i] - starts_[batch], records[i]);
      records[i].row = rows[i] + 1;
    }
    return records;
  }

 private:
  struct HeldScan : Scan {
    HeldScan(const HeldBatches& held, ScanRequest asked) : source(held), request(std::move(asked)) {}
    std::unique_ptr<Reader> reader() override { return std::make_unique<HeldReader>(*this); }

    const HeldBatches& source;
    ScanRequest request;
    std::atomic<uint64_t> claimed = 0;
  };

  class HeldReader : public Reader {
   public:
    explicit HeldReader(HeldScan& scan) : scan_(scan), columns_(scan.source.columns_, scan.request) {}

    bool next(Batch& batch) override {
      const HeldBatches& source = scan_.source;
      const size_t batch_rows = scan_.request.resources.batch_rows;
      if (row_ >= end_) {
        // Long stretches keep the processor's prefetching going.
        const uint64_t stretch = 16 * batch_rows;
        row_ = scan_.claimed.fetch_add(stretch);
        end_ = std::min(row_ + stretch, source.starts_.back());
        if (row_ >= end_) return false;
      }
      const size_t held = source.batch_of(row_);
      batch.first_row = row_;
      const uint64_t batch_end = std::min({row_ + batch_rows, end_, source.starts_[held + 1]});
      columns_.read(*source.batches_[held], row_ - source.starts_[held], batch_end - row_, batch);
      row_ += batch.size;
      return true;
    }

   private:
    HeldScan& scan_;
    ArrowBatchReader columns_;
    uint64_t row_ = 0;
    uint64_t end_ = 0;
  };

  [[nodiscard]] size_t batch_of(uint64_t row) const {
    return std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
  }

  /// The constructor fills it while it makes `columns_`, so it comes first.
  Batches batches_;
  ArrowColumns columns_;
  /// The first row of each batch, and then the number of rows.
  std::vector<uint64_t> starts_ = {0};
};

}  // namespace

void ArrowStream::check(int code) {
  if (code == 0) return;
  const char* reason = stream_->get_last_error(stream_.get());
  throw StreamError(code, hide_passwords(trim_unicode(reason != nullptr ? reason : std::strerror(code))));
}

Owned<ArrowSchema> ArrowStream::schema() {
  if (!stream_) fail("the Arrow stream has already been consumed");
  Owned<ArrowSchema> schema;
  check(stream_->get_schema(stream_.get(), schema.get()));
  return schema;
}

Owned<ArrowArray> ArrowStream::next() {
  for (;;) {
    Owned<ArrowArray> batch;
    check(stream_->get_next(stream_.get(), batch.get()));
    if (!batch || batch->length > 0) return batch;
  }
}

std::unique_ptr<Source> hold_stream(ArrowStream stream) { return std::make_unique<HeldBatches>(std::move(stream)); }

std::vector<Record> all_rows(ArrowStream stream, const Resources& resources) {
  HeldBatches held(std::move(stream));
  std::vector<uint64_t> rows(held.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return held.fetch(rows, resources);
}

void for_each_row(ArrowStream stream, const std::function<void(const Record&)>& visit) {
  const Owned<ArrowSchema> schema = stream.schema();
  while (const Owned<ArrowArray> batch = stream.next()) {
    ArrowType root(*schema);
    make_room_for_extremes(root, *batch, false);
    const ArrowColumns columns(std::move(root));
    Record record;
    for (int64_t row = 0; row < batch->length; ++row) {
      record.fields.clear();
      columns.read_whole(*batch, row, record);
      std::erase_if(record.fields, [](const Record::Field& field) { return field.child; });
      visit(record);
    }
  }
}

Data Data::from_arrow(ArrowArrayStream* stream, std::string table) {
  if (stream == nullptr) fail("there is no Arrow stream");
  try {
    return {std::move(table), {}, hold_stream(ArrowStream(stream))};
  } catch (const StreamError& error) {
    // The masks are not known yet.
    std::throw_with_nested(Error(
        format("the Arrow stream failed with error {} ({}); its own words may quote a value, and are nested in this "
               "exception",
               error.code(), std::generic_category().message(error.code()))));
  }
}

}  // namespace sluice
