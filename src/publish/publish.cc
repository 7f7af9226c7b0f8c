#include "publish/publish.h"

#include <algorithm>
#include <set>

#include "publish/split.h"
#include "publish/text_sink.h"
#include "source/formats.h"
#include "source/text_source.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

bool is_text_format(FileFormat format) { return format <= FileFormat::Json; }

/// Many files publish as a folder, and so does a folder or a glob that happens to hold one.
bool publishes_folder(const PlannedTable& table, const std::string& path) {
  const auto& parts = table.data->parts();
  std::error_code ignored;
  const bool one_named_file = parts.size() == 1 && parts[0].file->path.ends_with(table.spec.where.locations[0]);
  return parts.size() > 1 || path.ends_with('/') || fs::is_directory(path, ignored) ||
         (!one_named_file && !format_by_name(path));
}

/// Where each file goes inside a published folder.
std::vector<std::string> mirrored_names(const PlannedTable& table) {
  const auto& parts = table.data->parts();
  std::vector<std::string> names;
  if (table.spec.where.locations.size() == 1) {
    for (const Table::Part& part : parts) names.push_back(part.file->relative == "-" ? "stdin" : part.file->relative);
    return names;
  }
  for (const Table::Part& part : parts)
    names.push_back(is_url(part.file->path) ? part.file->path.substr(part.file->path.find('/', 5))
                                            : fs::absolute(part.file->path).lexically_normal().string());
  std::string_view shared = names[0];
  for (const std::string& name : names) shared = {shared.begin(), std::ranges::mismatch(shared, name).in1};
  const size_t cut = shared.rfind('/') + 1;
  for (std::string& name : names) name.erase(0, cut);
  return names;
}

/// A table that has been in quarantine before has columns of these names already, and keeps them.
std::array<std::string, kAddedColumns.size()> added_names(const Table& table) {
  std::array<std::string, kAddedColumns.size()> names;
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] = kAddedColumns[i];
    for (int copy = 2; std::ranges::find(table.columns(), names[i], &Column::name) != table.columns().end(); ++copy)
      names[i] = format("{} ({})", kAddedColumns[i], copy);
  }
  return names;
}

void copy_bytes(const File& file, const Descriptor& out, const Resources& resources) {
  constexpr size_t kBlock = size_t{1} << 20;
  const auto bytes = file.open();
  const auto sink = text_sink(out, Compression::None);
  Buffer<char> block;
  Heartbeat heartbeat(resources, file.name);
  for (uint64_t offset = 0; offset < file.size; offset += kBlock) {
    const size_t got = bytes->read_at(offset, block.room(kBlock), kBlock);
    sink->write({block.data(), got});
    heartbeat.beat(0);
  }
  sink->finish();
}

/// Puts records in a new file of the source's format.
class RecordSink {
 public:
  RecordSink(std::unique_ptr<TextSink> sink, TextSource::Framing framing)
      : sink_(std::move(sink)), framing_(std::move(framing)) {
    sink_->write(framing_.start);
  }

  /// Records that follow each other in memory go out in one piece, so `record` must last until flush().
  void add(std::string_view record) {
    if (!framing_.between.empty() || record.data() != run_.data() + run_.size()) {
      flush();
      if (std::exchange(any_, true)) sink_->write(framing_.between);
      run_ = record.substr(0, 0);
    }
    run_ = {run_.data(), run_.size() + record.size()};
  }
  void flush() { sink_->write(std::exchange(run_, {})); }
  void finish() {
    sink_->write(framing_.end);
    sink_->finish();
  }

 private:
  std::unique_ptr<TextSink> sink_;
  TextSource::Framing framing_;
  std::string_view run_;
  bool any_ = false;
};

class PartPublisher {
 public:
  PartPublisher(const PlannedTable& table, size_t part, const Faults& set_aside, const Resources& resources)
      : table_(table), number_(part), part_(table.data->parts()[part]), set_aside_(set_aside), resources_(resources) {}

  /// A file's own name, or its destination's, says how it is compressed.
  struct Target {
    const Descriptor* out;
    std::string name;
  };

  void run(Target good, const Target& bad, bool any_bad) const {
    const bool text = is_text_format(part_.format);
    const bool as_it_is =
        !text || (compression_for(good.name) == stored_compression() && !table_.spec.options.skip_empty_rows);
    if (!any_bad && as_it_is) copy_bytes(*part_.file, *std::exchange(good.out, nullptr), resources_);
    if (text && (good.out != nullptr || bad.out != nullptr)) {
      split_text(good, bad, any_bad);
    } else if (bad.out != nullptr) {
      const Split split{good.out,
                        bad.out,
                        added_names_,
                        part_.file->name,
                        [this](uint64_t first, size_t count, uint8_t* out) {
                          set_aside_.rows().mark(row_id(number_, first), count, out);
                        },
                        [this](uint64_t row) { return set_aside_.checks_of(row_id(number_, row)); },
                        resources_};
      (part_.format == FileFormat::Parquet ? formats().split_parquet : formats().split_arrow)(*part_.file, split);
    }
    part_.file->require_unchanged();
  }

 private:
  [[nodiscard]] Compression stored_compression() const { return compression_of(*part_.file->open()); }

  [[nodiscard]] Compression compression_for(const std::string& name) const {
    const Compression named = compression_by_name(name);
    return name == part_.file->relative || (named == Compression::None && !format_by_name(name)) ? stored_compression()
                                                                                                 : named;
  }

  [[nodiscard]] std::optional<RecordSink> sink_for(const Target& target,
                                                   std::span<const std::string_view> added) const {
    if (target.out == nullptr) return std::nullopt;
    TextSource::Framing framing = source().framing(added);
    std::string encoding = table_.spec.options.encoding;
    // Reading `utf-16` drops the byte order mark, and writing it would choose the order anew.
    if (char mark[2] = {}; lower(encoding) == "utf-16" && open_text(*part_.file, "")->read_at(0, mark, 2) == 2 &&
                           std::string_view(mark, 2) == "\xFF\xFE") {
      encoding = "utf-16le";
      framing.start.insert(0, "\xEF\xBB\xBF");
    }
    return RecordSink(text_sink(*target.out, compression_for(target.name), encoding), std::move(framing));
  }

  [[nodiscard]] const TextSource& source() const { return static_cast<const TextSource&>(*part_.source); }

  void split_text(const Target& good_target, const Target& bad_target, bool any_bad) const {
    auto good = sink_for(good_target, {});
    auto bad = sink_for(bad_target, added_);
    Buffer<uint8_t> marks;
    std::string extended;
    Heartbeat heartbeat(resources_, table_.spec.name);
    const auto take = [&](const Batch& batch) {
      set_aside_.rows().mark(row_id(number_, batch.first_row), batch.size, marks.room(batch.size));
      for (size_t i = 0; i < batch.size; ++i) {
        if (marks[i] == 0) {
          good->add(batch.raw[i]);
          continue;
        }
        const std::string checks = set_aside_.checks_of(row_id(number_, batch.first_row + i));
        const std::array added = {Value::of(Kind::Text, part_.file->name), Value::integer(batch.first_row + i + 1),
                                  Value::of(Kind::Text, checks)};
        extended.clear();
        source().extend(extended, batch.raw[i], batch.malformed != nullptr && batch.malformed[i] != 0, added_, added);
        bad->add(extended);
        bad->flush();
      }
      good->flush();
      heartbeat.beat(batch.first_row);
    };
    if (any_bad || good) table_.data->scan_part(number_, {.raw = true, .resources = resources_}, take);
    if (good) good->finish();
    if (bad) bad->finish();
  }

  const PlannedTable& table_;
  size_t number_;
  const Table::Part& part_;
  const Faults& set_aside_;
  const Resources& resources_;
  std::array<std::string, kAddedColumns.size()> added_names_ = added_names(*table_.data);
  std::vector<std::string_view> added_{added_names_.begin(), added_names_.end()};
};

}  // namespace

Destination::Destination(const std::string& path, bool is_folder) {
  if (is_folder) {
    folder_.emplace(path);
  } else {
    file_.emplace(path);
  }
}

const Descriptor& Destination::open(const std::string& relative) {
  return file_ ? file_->out() : current_.emplace(folder_->create(relative));
}
void Destination::seal() { file_ ? file_->seal() : folder_->seal(); }
void Destination::commit() { file_ ? file_->commit() : folder_->commit(); }

void require_publishable(const PlannedTable& table) {
  const TableSpec& spec = table.spec;
  for (const Table::Part& part : table.data->parts()) {
    if (!part.file || part.format == FileFormat::Xlsx) {
      fail("cannot publish {}: Sluice publishes CSV, JSON, Parquet and Arrow files, not {}", spec.name,
           part.file     ? "XLSX"
           : spec.source ? "data in memory (use `split`)"
                         : "a database");
    }
  }
  for (const std::string& path : {spec.publish, spec.quarantine}) {
    if (path.empty()) continue;
    if (!publishes_folder(table, path)) {
      const FileFormat own = std::max(table.data->parts()[0].format, FileFormat::Tsv);
      const bool compressible = is_text_format(own) || compression_by_name(path) == Compression::None;
      if (!compressible || std::max(format_by_name(path).value_or(own), FileFormat::Tsv) != own) {
        fail("cannot write {}: rows are published in the input's format, and that name says another", path);
      }
      continue;
    }
    StagedFolder::require_replaceable(path);
    std::set<std::string> taken;
    for (const std::string& name : mirrored_names(table)) {
      const bool escapes = ("/" + name + "/").find("/../") != std::string::npos || name.starts_with('/');
      if (escapes || !taken.insert(name).second)
        fail("cannot publish {} as a folder: its files do not have distinct names below one folder", spec.name);
    }
  }
}

Publication stage_publication(const PlannedTable& table, const Faults& set_aside, const Resources& resources) {
  const TableSpec& spec = table.spec;
  const std::vector<std::string> names = mirrored_names(table);
  const bool good_folder = publishes_folder(table, spec.publish);
  const bool bad_folder = !spec.quarantine.empty() && publishes_folder(table, spec.quarantine);
  Publication staged{spec.quarantine.empty() ? nullptr : std::make_unique<Destination>(spec.quarantine, bad_folder),
                     std::make_unique<Destination>(spec.publish, good_folder)};
  const std::vector<size_t> with_bad_rows = set_aside.rows().parts();
  for (size_t part = 0; part < names.size(); ++part) {
    const std::string& own = table.data->parts()[part].file->relative;
    const Descriptor* bad = staged.quarantine ? &staged.quarantine->open(names[part]) : nullptr;
    PartPublisher(table, part, set_aside, resources)
        .run({&staged.published->open(names[part]), good_folder ? own : spec.publish},
             {bad, bad_folder ? own : spec.quarantine}, std::ranges::binary_search(with_bad_rows, part));
  }
  if (staged.quarantine) staged.quarantine->seal();
  staged.published->seal();
  return staged;
}

}  // namespace sluice
