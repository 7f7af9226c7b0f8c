#include "formats/edit_rows.h"

#include <algorithm>
#include <set>

#include "base/os/descriptor.h"
#include "formats/formats.h"
#include "formats/open_files.h"
#include "formats/text/record_sink.h"
#include "store/encoding.h"

namespace sluice {
namespace {

/// By their numbers, with only the fields that are taken.
std::map<uint64_t, Record> borrowed_records(const RowEdits& edits, const Resources& resources) {
  std::set<uint64_t> wanted(edits.appended.begin(), edits.appended.end());
  for (const auto& [own, taken] : edits.changed) {
    if (taken) wanted.insert(*taken);
  }
  if (wanted.empty()) return {};
  const Table lender({*edits.lender}, {});
  // Only a source that has been scanned knows where its rows are.
  lender.scan_part(0, {.resources = resources}, [](const Batch&) {});
  const std::vector<uint64_t> rows(wanted.begin(), wanted.end());
  std::vector<Record> records = edits.lender->source->fetch(rows, resources);
  std::map<uint64_t, Record> by_number;
  for (size_t i = 0; i < rows.size(); ++i) {
    std::erase_if(records.at(i).fields, [&](const Record::Field& field) {
      return field.child || std::ranges::count(edits.ignored, field.name) > 0;
    });
    by_number[rows[i]] = std::move(records[i]);
  }
  return by_number;
}

class TextEditor {
 public:
  TextEditor(const Table::Part& part, const RowEdits& edits, const std::string& encoding, OutputStream& out,
             const Resources& resources)
      : part_(part),
        source_(static_cast<const TextSource&>(*part.source)),
        edits_(edits),
        resources_(resources),
        borrowed_(borrowed_records(edits, resources)),
        sink_(open_sink(encoding, out)) {}

  void write() {
    if (edits_.keeps_own_rows) {
      Heartbeat heartbeat(resources_, "");
      Table({part_}, {}).scan_part(0, {.raw = true, .resources = resources_}, [&](const Batch& batch) {
        copy(batch);
        heartbeat.beat(batch.first_row);
      });
    }
    if (lacks_line_end_ && !edits_.appended.empty()) add(line_end_);
    for (const uint64_t row : edits_.appended) add_borrowed(row);
    sink_.finish();
  }

 private:
  RecordSink open_sink(const std::string& encoding, OutputStream& out) {
    TextSource::Framing framing = source_.framing({});
    is_in_lines_ = framing.between.empty();
    if (part_.format != FileFormat::Json) note_line_end(framing.start);
    const ExactEncoding exact = ExactEncoding::of(*part_.file, encoding, resources_);
    framing.start.insert(0, exact.mark);
    return {text_sink(out, compression_of(*part_.file->open()), exact.name), std::move(framing)};
  }

  void note_line_end(std::string_view text) {
    if (!is_in_lines_ || text.empty() || text == "\xEF\xBB\xBF") return;
    lacks_line_end_ = !text.ends_with('\n') && !text.ends_with('\r');
    if (!lacks_line_end_) line_end_ = text.substr(text.size() - (text.ends_with("\r\n") ? 2 : 1));
  }

  void copy(const Batch& batch) {
    for (size_t row = 0; row < batch.size; ++row) {
      const auto change = edits_.changed.find(batch.first_row + row);
      if (change == edits_.changed.end()) {
        sink_.add(batch.raw[row]);
        note_line_end(batch.raw[row]);
      } else if (change->second) {
        add_borrowed(*change->second);
      }
    }
    sink_.flush();
  }

  void add_borrowed(uint64_t row) {
    std::string record;
    source_.compose(record, borrowed_.at(row).fields, line_end_);
    add(record);
  }

  void add(std::string_view text) {
    sink_.add(text);
    sink_.flush();
    lacks_line_end_ = false;
  }

  const Table::Part& part_;
  const TextSource& source_;
  const RowEdits& edits_;
  const Resources& resources_;
  std::map<uint64_t, Record> borrowed_;
  bool is_in_lines_ = true;
  /// The last that the file had.
  std::string line_end_ = "\n";
  /// Whether what was written last needs one before a record can follow.
  bool lacks_line_end_ = false;
  RecordSink sink_;
};

class EditedFile final : public File {
 public:
  EditedFile(std::shared_ptr<const File> copy, const std::shared_ptr<const File>& edited) : copy_(std::move(copy)) {
    path = edited->path;
    name = copy_->name;
    relative = edited->relative;
    size = copy_->size;
    original = edited->original ? edited->original : edited;
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override { return copy_->open(); }
  void require_unchanged() const override { original->require_unchanged(); }

 private:
  std::shared_ptr<const File> copy_;
};

}  // namespace

bool can_lend_rows(FileFormat lender, FileFormat borrower) {
  if (is_columnar(borrower)) return is_columnar(lender);
  return is_plain_text(lender) && (lender == FileFormat::Json) == (borrower == FileFormat::Json);
}

void write_edited(const Table::Part& part, const RowEdits& edits, const std::string& encoding, OutputStream& out,
                  const Resources& resources) {
  if (is_columnar(part.format)) {
    formats().edit_columnar(part, edits, out, resources);
  } else {
    TextEditor(part, edits, encoding, out, resources).write();
  }
}

Table::Part edited_part(const Table::Part& part, const RowEdits& edits, const std::string& name,
                        const OpenRequest& open_request) {
  Descriptor spool = Descriptor::temporary();
  DescriptorOutput out(spool);
  write_edited(part, edits, open_request.options.encoding, out, open_request.resources);
  const auto file = std::make_shared<EditedFile>(spooled_file(std::move(spool), out.written(), name), part.file);
  return open_part({file, part.partition}, open_request);
}

}  // namespace sluice
