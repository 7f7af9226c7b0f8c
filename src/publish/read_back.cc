#include "publish/read_back.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/formats.h"
#include "formats/text/record_sink.h"
#include "publish/stored_index.h"
#include "store/encoding.h"
#include "store/foreign_files.h"
#include "suite/rules/rule.h"
#include "table/names.h"

namespace sluice {
namespace {

std::string published_path(const Destination& destination, size_t part) {
  if (!destination.layout.is_folder) return destination.path;
  return (std::filesystem::path(destination.path) / destination.layout.names[part]).string();
}

/// A file's bytes under another path.
class MovedFile : public File {
 public:
  MovedFile(std::shared_ptr<const File> file, const std::string& new_path) : File(*file), file_(std::move(file)) {
    path = new_path;
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override { return file_->open(); }
  void require_unchanged() const override { file_->require_unchanged(); }

 private:
  std::shared_ptr<const File> file_;
};

/// Columns with no rows, for asking `schema` about them.
class OnlyColumns : public Source {
 public:
  explicit OnlyColumns(std::vector<Column> columns) : columns_(std::move(columns)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  std::unique_ptr<Scan> scan(const ScanRequest& /*request*/) override { fail("there are no rows to read"); }
  std::vector<Record> fetch(std::span<const uint64_t> /*rows*/, const Resources& /*resources*/) override { return {}; }
  [[nodiscard]] uint64_t size_hint() const override { return 0; }

 private:
  std::vector<Column> columns_;
};

/// Why a `schema` check that closes the gate would fail on a file with these columns. Empty if none would.
std::string schema_failure(const PlannedTable& table, std::vector<Column> columns) {
  const Table probe(std::make_shared<OnlyColumns>(std::move(columns)));
  const Metric no_bad_values;
  for (const Check& check : table.spec.checks) {
    if (!check.claim.measures_for || check.on_fail == OnFail::Warn) continue;
    const std::vector<const Metric*> measured(check.claim.fields.size(), &no_bad_values);
    std::string failure = check.claim.judge({measured, probe, table.spec.options}).failure;
    if (!failure.empty()) return failure;
  }
  return "";
}

/// `index` is the column that the file gains, if any.
std::string why_schema_fails(const PlannedTable& table, const Table::Part& part, std::string_view path,
                             const std::string& index) {
  // The folders that lead to the suite give no columns.
  if (path.starts_with(table.spec.where.base)) path.remove_prefix(table.spec.where.base.size());
  const std::vector<std::string> keys = partition_keys(path);
  const bool same_keys = std::ranges::equal(keys, part.partition, {}, {}, &Partition::value_type::first);
  std::vector<Column> columns = part.source->columns();
  if (columns.empty() || (same_keys && index.empty())) return "";
  const size_t own = columns.size();
  if (!index.empty()) columns.push_back({index, {Kind::Integer}});
  for (const std::string& key : keys) {
    if (matching_columns(columns, key).empty()) columns.push_back({key, {Kind::Cell}});
  }
  const std::string failure = columns.size() > own ? schema_failure(table, std::move(columns)) : "";
  if (failure.empty()) return "";
  if (index.empty())
    return format(
        "the partition folders in the `publish` path give columns, so the output would fail this suite ({}); "
        "set `allow_extra`, or publish elsewhere",
        failure);
  return format(
      "the pandas index {} has to become a column once rows are set aside, so the output would fail this "
      "suite ({}); set `allow_extra`, or save the file with `index=True` or `index=False`",
      quote(index), failure);
}

std::string why_indexes_differ(const Table& table, const std::vector<std::string>& indexes) {
  const auto stored = std::ranges::find_if_not(indexes, &std::string::empty);
  if (stored == indexes.end()) return "";
  for (size_t i = 0; i < indexes.size(); ++i) {
    const Table::Part& part = table.parts()[i];
    if (indexes[i] == *stored || !matching_columns(part.source->columns(), *stored).empty()) continue;
    return format(
        "the pandas index {} has to become a column once rows are set aside, and {} has no such index, so "
        "the files would differ in schema",
        quote(*stored), part.file->name);
  }
  return "";
}

bool is_read_alike(const CsvHeader& one, const CsvHeader& other) {
  const auto traits = [](const CsvHeader& header) {
    const CsvLayout& layout = header.layout;
    return std::tie(header.preamble, layout.dialect.delimiter, layout.dialect.padded, layout.names,
                    layout.trailing_separator, layout.quoted_empty, layout.quoting_in_doubt);
  };
  return traits(one) == traits(other);
}

/// How a CSV file is read depends on its name and its first records, and publishing may change both.
class CsvTrial {
 public:
  CsvTrial(const PlannedTable& table, size_t part, std::string path, const RowSet& gone,
           const OpenRequest& open_request)
      : file_(table.data->parts()[part].file),
        part_(part),
        path_(std::move(path)),
        gone_(gone),
        open_request_(open_request) {
    // As when the table was opened, a field that a folder gives has no say in which line is the header.
    for (const auto& folder : table.data->parts()[part].partition)
      std::erase_if(open_request_.fields, [&](const std::string& field) { return fold(field) == fold(folder.first); });
    of_copy_ = open_request_;
    of_copy_.options.encoding.clear();
  }

  /// The first records settle it, unless they are read in another way, which may yet give the same rows.
  [[nodiscard]] bool reads_the_same() const {
    constexpr uint64_t kHeadBytes = 16 << 10;
    const std::shared_ptr<const File> head = copy(kHeadBytes);
    if (!head) return true;
    const CsvHeader before = read_csv_header(*file_, open_request_, 0);
    try {
      if (!open_request_.options.format && format_of(*head) != FileFormat::Csv) return false;
      const CsvHeader after = read_csv_header(*head, of_copy_, 0);
      if (is_read_alike(before, after)) return true;
      if (before.layout.names != after.layout.names) return false;
    } catch (const Error&) {
      return false;
    }
    const std::string expected = digest_of(*open_csv(file_, open_request_), gone_);
    const std::shared_ptr<const File> whole = copy(UINT64_MAX);
    try {
      return digest_of(*open_csv(whole, of_copy_), RowSet()) == expected;
    } catch (const Error&) {
      return false;
    }
  }

 private:
  /// Visits the rows that are not `gone`, until `visit` returns false. `after_batch` runs while a batch is still valid.
  template <typename Visit, typename AfterBatch>
  void each_row(Source& source, const ScanRequest& request, const RowSet& gone, Visit visit,
                AfterBatch after_batch) const {
    const auto scan = source.scan(request);
    const auto reader = scan->reader();
    Heartbeat heartbeat(open_request_.resources, file_->name);
    bool wants_more = true;
    for (Batch batch; wants_more && reader->next(batch);) {
      for (size_t row = 0; row < batch.size && wants_more; ++row) {
        if (!gone.contains(row_id(part_, batch.first_row + row))) wants_more = visit(batch, row);
      }
      after_batch();
      heartbeat.beat(batch.first_row);
    }
  }

  /// The published text in UTF-8, up to about `limit` bytes of records. Null if it is blank, and so is not published.
  [[nodiscard]] std::shared_ptr<const File> copy(uint64_t limit) const {
    // The table's own source keeps the counts of its last scan for its notes.
    const std::unique_ptr<Source> source = open_csv(file_, open_request_);
    Descriptor spool = Descriptor::temporary();
    RecordSink sink(text_sink(spool, Compression::None), static_cast<const TextSource&>(*source).framing({}));
    uint64_t bytes = 0;
    const auto add = [&](const Batch& batch, size_t row) {
      sink.add(batch.raw[row]);
      bytes += batch.raw[row].size();
      return bytes < limit;
    };
    each_row(*source, {.raw = true, .resources = open_request_.resources}, gone_, add, [&] { sink.flush(); });
    sink.finish();
    if (bytes == 0 && !open_request_.options.has_header) return nullptr;
    const uint64_t size = lseek(spool.fd(), 0, SEEK_CUR);
    const std::shared_ptr<File> file = spooled_file(std::move(spool), size, file_->name);
    file->path = path_;
    return file;
  }

  /// Of every cell, in order.
  [[nodiscard]] std::string digest_of(Source& source, const RowSet& gone) const {
    constexpr size_t kMostPending = 1 << 20;
    ScanRequest request{.resources = open_request_.resources};
    for (size_t i = 0; i < source.columns().size(); ++i) request.columns.push_back(i);
    std::string pending;
    const auto add = [&](const Batch& batch, size_t row) {
      pending += batch.malformed != nullptr && batch.malformed[row] != 0 ? '!' : '\n';
      for (const Vector& column : batch.columns) {
        const Value value = column.at(row);
        pending += value.present() ? quote(value.text()) : "-";
      }
      if (pending.size() > kMostPending) pending = stable_digest(pending);
      return true;
    };
    each_row(source, request, gone, add, [] {});
    return stable_digest(pending);
  }

  std::shared_ptr<const File> file_;
  size_t part_;
  std::string path_;
  const RowSet& gone_;
  OpenRequest open_request_;
  OpenRequest of_copy_;
};

/// All that follows the first dot of the file's name.
std::string endings_of(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name.substr(std::min(name.find('.'), name.size()));
}

std::string why_text_differs(const PlannedTable& table, size_t number, const std::string& path, bool split,
                             const RowSet& gone, const OpenRequest& open_request) {
  const Table::Part& part = table.data->parts()[number];
  const std::string& encoding = table.spec.options.encoding;
  if (split && !survives_encoding(*part.file, encoding, open_request.resources)) {
    return format(
        "{} has characters that {} would write with other bytes, so its records cannot be split unchanged; "
        "convert it to UTF-8 first",
        part.file->name, encoding);
  }
  const bool is_plain_copy = !split && endings_of(path) == endings_of(part.file->path);
  if (part.format == FileFormat::Json || is_plain_copy) return "";
  if (CsvTrial(table, number, path, gone, open_request).reads_the_same()) return "";
  return format(
      "the rows of {} would read back differently, since a file's name and first records decide how it is "
      "read; keep the name's ending, set `delimiter`, or give the file a header that names every column",
      part.file->name);
}

}  // namespace

bool is_text_format(FileFormat format) {
  return format == FileFormat::Csv || format == FileFormat::Tsv || format == FileFormat::Json;
}

bool is_split(const PlannedTable& table, size_t part, const std::vector<size_t>& with_bad_rows) {
  const bool drops_empty_rows = table.spec.options.skip_empty_rows && is_text_format(table.data->parts()[part].format);
  return drops_empty_rows || std::ranges::binary_search(with_bad_rows, part);
}

void require_all_are_found(const PlannedTable& table, const Destination& destination) {
  std::vector<std::string> passed_over;
  std::vector<std::shared_ptr<File>> files;
  for (size_t i = 0; i < table.data->parts().size(); ++i) {
    const std::shared_ptr<const File>& file = table.data->parts()[i].file;
    if (is_hidden_path(destination.layout.names[i])) passed_over.push_back(file->name);
    files.push_back(std::make_shared<MovedFile>(file, published_path(destination, i)));
  }
  if (passed_over.empty()) passed_over = drop_foreign_files(files);
  if (passed_over.empty()) return;
  fail("cannot write {}: reading that folder would pass over {} for its name; rename it, or publish it as a file",
       destination.place.name, passed_over[0]);
}

std::string why_read_back_differs(const PlannedTable& table, const Destination& publish, const FailedRows& set_aside,
                                  const OpenRequest& open_request) {
  const std::vector<size_t> with_bad_rows = set_aside.rows().parts();
  const std::vector<std::string> indexes = indexes_to_store(*table.data, with_bad_rows, open_request.resources);
  std::string reason = why_indexes_differ(*table.data, indexes);
  for (size_t i = 0; i < indexes.size() && reason.empty(); ++i) {
    const Table::Part& part = table.data->parts()[i];
    const std::string path = published_path(publish, i);
    reason = why_schema_fails(table, part, path, indexes[i]);
    if (reason.empty() && is_text_format(part.format))
      reason = why_text_differs(table, i, path, is_split(table, i, with_bad_rows), set_aside.rows(), open_request);
  }
  return reason;
}

}  // namespace sluice
