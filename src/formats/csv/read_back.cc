#include "formats/csv/read_back.h"

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>

#include "base/digest.h"
#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/formats.h"
#include "formats/text/record_sink.h"

namespace sluice {
namespace {

bool is_read_alike(const CsvHeader& one, const CsvHeader& other) {
  const auto traits = [](const CsvHeader& header) {
    const CsvLayout& layout = header.layout;
    return std::tie(header.preamble, layout.dialect.delimiter, layout.dialect.padded, layout.names,
                    layout.trailing_separator, layout.quoted_empty, layout.quoting_in_doubt);
  };
  return traits(one) == traits(other);
}

/// One pass over a source, on this thread.
class Batches {
 public:
  Batches(Source& source, const ScanRequest& request, const std::string& name)
      : scan_(source.scan(request)), reader_(scan_->reader()), heartbeat_(request.resources, name) {}

  /// Null after the last.
  const Batch* next() {
    heartbeat_.beat(batch_.first_row);
    return reader_->next(batch_) ? &batch_ : nullptr;
  }

 private:
  std::unique_ptr<Scan> scan_;
  std::unique_ptr<Reader> reader_;
  Heartbeat heartbeat_;
  Batch batch_;
};

/// Appends a text that differs for any two rows that do.
void append_row(std::string& out, const Batch& batch, size_t row) {
  const bool is_malformed = batch.malformed != nullptr && batch.malformed[row] != 0;
  out += is_malformed ? '!' : '\n';
  for (const Vector& column : batch.columns) {
    const Value value = column.at(row);
    out += value.present() ? quote(value.text()) : "-";
  }
}

/// Writes what would be published to a temporary file, and reads that.
class Trial {
 public:
  Trial(const Table::Part& part, size_t number, std::string path, const RowSet& gone, OpenRequest open_request)
      : file_(part.file),
        excerpt_(part.excerpt ? part.source : nullptr),
        part_(number),
        path_(std::move(path)),
        gone_(gone),
        of_input_(std::move(open_request)) {
    // As when the table was opened, a field that a folder gives has no say in which line is the header.
    for (const auto& folder : part.partition)
      std::erase_if(of_input_.fields, [&](const std::string& field) { return fold(field) == fold(folder.first); });
    of_copy_ = of_input_;
    of_copy_.options.encoding.clear();
  }

  /// The first records settle it, unless they are read in another way, which may yet give the same rows.
  [[nodiscard]] bool reads_the_same() const {
    constexpr uint64_t kHeadBytes = 16 << 10;
    const std::shared_ptr<const File> head = copy(kHeadBytes);
    if (!head) return true;
    const CsvHeader before = read_csv_header(*file_, of_input_, 0);
    try {
      if (!of_input_.options.format && format_of(*head) != FileFormat::Csv) return false;
      const CsvHeader after = read_csv_header(*head, of_copy_, 0);
      if (is_read_alike(before, after)) return true;
      if (before.layout.names != after.layout.names) return false;
    } catch (const Error&) {
      return false;
    }
    return gives_the_same_cells();
  }

 private:
  [[nodiscard]] bool gives_the_same_cells() const {
    const std::string expected = digest_of(excerpt_ ? *excerpt_ : *open_csv(file_, of_input_), gone_);
    const std::shared_ptr<const File> whole = copy(UINT64_MAX);
    try {
      return digest_of(*open_csv(whole, of_copy_), RowSet()) == expected;
    } catch (const Error&) {
      return false;
    }
  }

  /// Adds the records that stay, until they have `limit` bytes or more. Returns how many bytes they have.
  uint64_t copy_records(Source& source, RecordSink& sink, uint64_t limit) const {
    const ScanRequest request{.raw = true, .resources = of_input_.resources};
    Batches batches(source, request, file_->name);
    uint64_t bytes = 0;
    while (bytes < limit) {
      const Batch* batch = batches.next();
      if (batch == nullptr) break;
      for (size_t row = 0; row < batch->size && bytes < limit; ++row) {
        if (gone_.contains(row_id(part_, batch->first_row + row))) continue;
        sink.add(batch->raw[row]);
        bytes += batch->raw[row].size();
      }
      sink.flush();
    }
    return bytes;
  }

  /// The published text in UTF-8, up to about `limit` bytes of records. Null if it is blank, and so is not published.
  [[nodiscard]] std::shared_ptr<const File> copy(uint64_t limit) const {
    // The table's own source keeps the counts of its last scan for its notes.
    const std::unique_ptr<Source> source = open_csv(file_, of_input_);
    Descriptor spool = Descriptor::temporary();
    DescriptorOutput out(spool);
    RecordSink sink(text_sink(out, Compression::None), static_cast<const TextSource&>(*source).framing({}));
    const uint64_t record_bytes = copy_records(excerpt_ ? *excerpt_ : *source, sink, limit);
    sink.finish();
    if (record_bytes == 0 && !of_input_.options.has_header) return nullptr;
    const std::shared_ptr<File> file = spooled_file(std::move(spool), out.written(), file_->name);
    file->path = path_;
    return file;
  }

  /// Of every cell, in order.
  [[nodiscard]] std::string digest_of(Source& source, const RowSet& gone) const {
    constexpr size_t kMostPending = 1 << 20;
    ScanRequest request{.resources = of_input_.resources};
    for (size_t i = 0; i < source.columns().size(); ++i) request.columns.push_back(i);
    Batches batches(source, request, file_->name);
    std::string pending;
    while (const Batch* batch = batches.next()) {
      for (size_t row = 0; row < batch->size; ++row) {
        if (gone.contains(row_id(part_, batch->first_row + row))) continue;
        append_row(pending, *batch, row);
        if (pending.size() > kMostPending) pending = stable_digest(pending);
      }
    }
    return stable_digest(pending);
  }

  std::shared_ptr<const File> file_;
  /// Set if only its rows are published.
  std::shared_ptr<Source> excerpt_;
  size_t part_;
  std::string path_;
  const RowSet& gone_;
  OpenRequest of_input_;
  OpenRequest of_copy_;
};

}  // namespace

bool csv_reads_back(const Table::Part& part, size_t number, const std::string& path, const RowSet& gone,
                    const OpenRequest& open_request) {
  return Trial(part, number, path, gone, open_request).reads_the_same();
}

}  // namespace sluice
