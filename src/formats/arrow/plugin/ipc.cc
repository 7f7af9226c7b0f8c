// An Arrow IPC file as a source, and as the spool of a stream that can be read only once.
#include <arrow/c/bridge.h>
#include <arrow/ipc/writer.h>

#include <algorithm>
#include <set>

#include "base/memory.h"
#include "formats/arrow/arrow_columns.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/ipc_file.h"
#include "formats/arrow/stream.h"
#include "formats/plugin/entry_points.h"
#include "formats/text/block_chain.h"

namespace sluice {
namespace {

/// The top-level fields that hold the columns, in order. If there are none, one is read to count the rows.
std::vector<int> top_fields(const ArrowColumns& all, const std::vector<size_t>& columns) {
  std::set<int> fields;
  for (const size_t column : columns) fields.insert(all.path(column)[0]);
  if (fields.empty() && !all.columns().empty()) fields.insert(0);
  return {fields.begin(), fields.end()};
}

/// Where the columns are, among those of just these top-level fields.
std::vector<size_t> positions_within(const ArrowColumns& all, const std::vector<int>& fields,
                                     std::vector<size_t> columns) {
  std::vector<size_t> positions;
  size_t read = 0;
  for (size_t column = 0; column < all.columns().size(); ++column) {
    positions.push_back(read);
    if (std::ranges::binary_search(fields, all.path(column)[0])) ++read;
  }
  for (size_t& column : columns) column = positions[column];
  return columns;
}

class IpcSource : public Source {
 public:
  explicit IpcSource(std::shared_ptr<const File> file)
      : file_(std::move(file)),
        context_(file_->name + " is cut off, damaged or not Arrow IPC"),
        all_(guarded(context_, [&] { return ArrowColumns(*export_schema(*IpcFile(*file_, {}).schema())); })) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return all_.columns(); }
  [[nodiscard]] uint64_t size_hint() const override { return file_->size; }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return guarded(context_, [&] { return std::make_unique<IpcScan>(*this, request); });
  }

  [[nodiscard]] uint64_t memory_per_reader(const ScanRequest& request) const override {
    // With memory to spare, no batch need be looked at.
    if (file_->size <= reader_share(request.resources) / 4) return file_->size;
    return guarded(context_, [&] {
      IpcFile input(*file_, top_fields(all_, request.columns), reader_budget(request.resources));
      return input.batch_bytes() * 3 / 2;
    });
  }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override {
    return guarded(context_, [&] {
      IpcFile input(*file_, {}, reader_budget(resources));
      std::vector<Record> records(rows.size());
      Owned<ArrowArray> batch;
      TextPosition mark;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (!batch || rows[i] >= mark.row + batch->length) {
          mark = mark_before(marks_, rows[i]);
          batch = {};
          batch = export_batch(*input.read(mark.offset));
        }
        all_.read_whole(*batch, static_cast<int64_t>(rows[i] - mark.row), records[i]);
        records[i].row = rows[i] + 1;
      }
      return records;
    });
  }

 private:
  /// The footer does not say how many rows a batch has, so a chain numbers them. Its blocks are the batches, and
  /// the offset of a position is a batch's index.
  struct IpcScan : Scan {
    IpcScan(IpcSource& owner, ScanRequest asked)
        : source(owner), request(std::move(asked)), fields(top_fields(source.all_, request.columns)) {
      request.columns = positions_within(source.all_, fields, request.columns);
    }

    std::unique_ptr<Reader> reader() override {
      return guarded(source.context_, [&] { return std::make_unique<IpcReader>(*this); });
    }
    void finish() override {
      source.file_->require_unchanged();
      source.marks_ = chain.take_marks();
    }

    IpcSource& source;
    ScanRequest request;
    std::vector<int> fields;
    IpcFile shared{*source.file_, fields, reader_budget(request.resources)};
    ArrowColumns columns{*export_schema(*shared.schema())};
    BlockChain chain{{}, 1};
  };

  class IpcReader : public Reader {
   public:
    explicit IpcReader(IpcScan& scan) : scan_(scan), columns_(scan.columns, scan.request) {
      if (!scan.shared.is_stream()) own_.emplace(*scan.source.file_, scan.fields, reader_share(scan.request.resources));
    }

    bool next(Batch& batch) override {
      try {
        while (!held_ || row_ == held_->length) {
          const bool has_batch = guarded(scan_.source.context_, [&] { return take_batch(); });
          if (!has_batch) return false;
        }
      } catch (...) {
        scan_.chain.end();
        throw;
      }
      batch.first_row = first_row_ + row_;
      columns_.read(*held_, row_, std::min<size_t>(held_->length - row_, scan_.request.resources.batch_rows), batch);
      row_ += static_cast<int64_t>(batch.size);
      return true;
    }

   private:
    /// Threads read a file with a footer side by side, and a stream in turns.
    bool take_batch() {
      const auto index = scan_.chain.claim();
      if (!index) return false;
      held_ = {};
      auto batch = own_ ? own_->read(*index) : nullptr;
      const auto start = scan_.chain.await(*index);
      if (start && !own_) batch = scan_.shared.read(*index);
      if (!start || !batch) {
        scan_.chain.end();
        return false;
      }
      scan_.chain.pass({*index + 1, start->row + batch->num_rows()});
      held_ = export_batch(*batch);
      columns_.forget_dictionaries();
      first_row_ = start->row;
      row_ = 0;
      return true;
    }

    IpcScan& scan_;
    ArrowBatchReader columns_;
    std::optional<IpcFile> own_;
    Owned<ArrowArray> held_;
    uint64_t first_row_ = 0;
    int64_t row_ = 0;
  };

  std::shared_ptr<const File> file_;
  std::string context_;
  ArrowColumns all_;
  std::vector<TextPosition> marks_;
};

}  // namespace

std::unique_ptr<Source> open_arrow(const std::shared_ptr<const File>& file, const OpenRequest& /*open_request*/) {
  return std::make_unique<IpcSource>(file);
}

std::unique_ptr<Source> spool_stream(ArrowArrayStream* stream, const Resources& resources) {
  return guarded("cannot keep the rows in a temporary file", [&] {
    ArrowStream input(stream);
    const auto schema = unwrap(arrow::ImportSchema(input.schema().get()));
    Descriptor spool = Descriptor::temporary();
    const auto output = arrow_output(spool);
    const auto writer = unwrap(arrow::ipc::MakeStreamWriter(output, schema));
    Heartbeat heartbeat(resources, "");
    uint64_t rows = 0;
    while (Owned<ArrowArray> batch = input.next()) {
      rows += batch->length;
      heartbeat.beat(rows);
      check(writer->WriteRecordBatch(*unwrap(arrow::ImportRecordBatch(batch.get(), schema))));
    }
    check(writer->Close());
    const int64_t size = unwrap(output->Tell());
    check(output->Close());
    return std::make_unique<IpcSource>(spooled_file(std::move(spool), size, "the stream"));
  });
}

}  // namespace sluice
