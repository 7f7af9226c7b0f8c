#include "publish/publish.h"

#include <algorithm>
#include <set>

#include "base/added_columns.h"
#include "formats/parquet/verify.h"
#include "formats/split.h"
#include "formats/text/record_sink.h"
#include "formats/text/text_source.h"
#include "publish/read_back.h"
#include "publish/remainder.h"
#include "publish/stored_index.h"
#include "store/encoding.h"
#include "store/text_sink.h"

namespace sluice {
namespace {

using AddedNames = std::array<std::string, 3>;

/// A name does not tell one separator from another.
FileFormat family_of(FileFormat format) { return format == FileFormat::Tsv ? FileFormat::Csv : format; }

/// The names that the columns which quarantine adds must not take.
class OwnNames {
 public:
  explicit OwnNames(const Table& table) {
    for (const Column& column : table.columns()) names_.insert(column.name);
  }

  /// A JSON file's columns are only the keys met so far, so any record may have one more.
  static bool may_clash(std::string_view record) {
    const std::string lowered = lower(record);
    return std::ranges::any_of(std::array{kFileColumn, kRowColumn, kFailedChecksColumn, std::string_view("\\u005f")},
                               [&](std::string_view part) { return lowered.find(part) != std::string::npos; });
  }

  void add_keys_of(Source& source, std::span<const uint64_t> rows, const Resources& resources) {
    constexpr size_t kAtATime = 16384;
    for (size_t first = 0; first < rows.size(); first += kAtATime) {
      const auto some = rows.subspan(first, std::min(kAtATime, rows.size() - first));
      for (const Record& record : source.fetch(some, resources)) {
        for (const Record::Field& field : record.fields) {
          if (!field.child) names_.insert(field.name);
        }
      }
    }
  }

  [[nodiscard]] AddedNames added() const {
    const std::vector<std::string> own(names_.begin(), names_.end());
    return {added_column_name(kFileColumn, own), added_column_name(kRowColumn, own),
            added_column_name(kFailedChecksColumn, own)};
  }

 private:
  std::set<std::string> names_;
};

void copy_bytes(Bytes& bytes, TextSink& sink, Heartbeat heartbeat) {
  constexpr size_t kBlock = size_t{1} << 20;
  Buffer<char> block;
  size_t got = kBlock;
  for (uint64_t offset = 0; got == kBlock; offset += got) {
    bytes.release_before(offset);
    got = bytes.read_at(offset, block.room(kBlock), kBlock);
    sink.write({block.data(), got});
    heartbeat.beat(0);
  }
  sink.finish();
}

/// Where one of a table's files goes.
struct Target {
  /// Null if it goes nowhere.
  Staged* staged = nullptr;
  bool in_folder = false;
  std::string relative;
  /// A file's own name, or its destination's, says how it is compressed.
  std::string name;

  [[nodiscard]] const Descriptor& open() const { return staged->open(relative); }
};

Target target_of(const Table& table, size_t part, const Destination* destination, Staged* staged) {
  if (destination == nullptr) return {};
  if (!destination->layout.is_folder) return {staged, false, "", destination->path};
  return {staged, true, destination->layout.names[part], table.parts()[part].file->relative};
}

class PartPublisher {
 public:
  PartPublisher(const PlannedTable& table, size_t part, const FailedRows& set_aside, const AddedNames& added,
                const Resources& resources)
      : table_(table),
        number_(part),
        part_(table.data->parts()[part]),
        set_aside_(set_aside),
        resources_(resources),
        added_names_(added) {}

  void run(const Target& good, const Target& bad, bool copied) {
    const bool text = is_text_format(part_.format);
    if (copied && part_.format == FileFormat::Parquet) require_sound_pages(*part_.file, resources_);
    if (copied) copy_to(good);
    if (text) {
      split_text(copied ? Target() : good, bad);
    } else if (bad.staged != nullptr) {
      split_columns(copied ? nullptr : &good.open(), bad.open());
    }
    part_.file->require_unchanged();
  }

  /// After run(): the rows set aside that may have a key named as an added column is.
  [[nodiscard]] const std::vector<uint64_t>& may_clash() const { return may_clash_; }

 private:
  void copy_to(const Target& target) const {
    const File& file = *part_.file;
    const bool as_stored = !is_text_format(part_.format) || compression_for(target.name) == stored_compression();
    const auto bytes = as_stored ? file.open() : open_text(file, "");
    const auto sink = text_sink(target.open(), as_stored ? Compression::None : compression_for(target.name));
    copy_bytes(*bytes, *sink, Heartbeat(resources_, file.name));
  }

  [[nodiscard]] Compression stored_compression() const { return compression_of(*part_.file->open()); }

  [[nodiscard]] Compression compression_for(const std::string& name) const {
    const Compression named = compression_by_name(name);
    return name == part_.file->relative || (named == Compression::None && !format_by_name(name)) ? stored_compression()
                                                                                                 : named;
  }

  [[nodiscard]] RecordSink sink_for(const Target& target, std::span<const std::string_view> added) const {
    TextSource::Framing framing = source().framing(added);
    const auto encoding = ExactEncoding::of(*part_.file, table_.spec.options.encoding, resources_);
    framing.start.insert(0, encoding.mark);
    return {text_sink(target.open(), compression_for(target.name), encoding.name), std::move(framing)};
  }

  /// A folder leaves out a file that would be blank, since nothing could then read the folder.
  [[nodiscard]] bool is_written_without_rows(const Target& target) const {
    return target.staged != nullptr && !(target.in_folder && is_blank_without_rows(table_, part_));
  }

  [[nodiscard]] const TextSource& source() const { return static_cast<const TextSource&>(*part_.source); }

  void split_columns(const Descriptor* good, const Descriptor& bad) const {
    const Split split{good,
                      &bad,
                      added_names_,
                      part_.file->name,
                      [this](uint64_t first, size_t count, uint8_t* out) {
                        set_aside_.rows().mark(row_id(number_, first), count, out);
                      },
                      [this](uint64_t row) { return set_aside_.checks_of(row_id(number_, row)); },
                      resources_};
    split_columnar(part_, split);
  }

  /// With nowhere for good rows to go, there are no bad ones either.
  void split_text(const Target& good_target, const Target& bad_target) {
    std::optional<RecordSink> good;
    std::optional<RecordSink> bad;
    if (is_written_without_rows(good_target)) good = sink_for(good_target, {});
    if (is_written_without_rows(bad_target)) bad = sink_for(bad_target, added_);
    Buffer<uint8_t> marks;
    std::string extended;
    Heartbeat heartbeat(resources_, table_.spec.name);
    const auto take = [&](const Batch& batch) {
      set_aside_.rows().mark(row_id(number_, batch.first_row), batch.size, marks.room(batch.size));
      for (size_t i = 0; i < batch.size; ++i) {
        if (marks[i] == 0) {
          if (!good) good = sink_for(good_target, {});
          good->add(batch.raw[i]);
          continue;
        }
        const std::string checks = set_aside_.checks_of(row_id(number_, batch.first_row + i));
        const std::array added = {Value::of(Kind::Text, part_.file->name), Value::integer(batch.first_row + i + 1),
                                  Value::of(Kind::Text, checks)};
        if (part_.format == FileFormat::Json && OwnNames::may_clash(batch.raw[i]))
          may_clash_.push_back(batch.first_row + i);
        extended.clear();
        source().extend(extended, batch.raw[i], batch.malformed != nullptr && batch.malformed[i] != 0, added_, added);
        if (!bad) bad = sink_for(bad_target, added_);
        bad->add(extended);
        bad->flush();
      }
      if (good) good->flush();
      heartbeat.beat(batch.first_row);
    };
    if (good_target.staged != nullptr) table_.data->scan_part(number_, {.raw = true, .resources = resources_}, take);
    if (good) good->finish();
    if (bad) bad->finish();
  }

  const PlannedTable& table_;
  size_t number_;
  const Table::Part& part_;
  const FailedRows& set_aside_;
  const Resources& resources_;
  const AddedNames& added_names_;
  std::vector<std::string_view> added_{added_names_.begin(), added_names_.end()};
  std::vector<uint64_t> may_clash_;
};

std::unique_ptr<Staged> stage(const Destination* destination) {
  if (destination == nullptr) return nullptr;
  if (destination->layout.is_folder) return std::make_unique<StagedFolder>(destination->place);
  return std::make_unique<StagedFile>(destination->place);
}

}  // namespace

void require_writable(const PlannedTable& table, const Destination& destination) {
  const std::string& path = destination.path;
  if (!destination.layout.is_folder) {
    const FileFormat own = family_of(table.data->parts()[0].format);
    const bool compressible = is_text_format(own) || compression_by_name(path) == Compression::None;
    if (!compressible || family_of(format_by_name(path).value_or(own)) != own)
      fail("cannot write {}: rows are published in the input's format, and that name says another",
           destination.place.name);
    return;
  }
  StagedFolder::require_replaceable(destination.place);
  std::set<std::string> taken;
  for (const std::string& name : destination.layout.names) {
    const bool escapes = ("/" + name + "/").find("/../") != std::string::npos || name.starts_with('/');
    if (escapes || !taken.insert(name).second)
      fail("cannot publish {} as a folder: its files do not have distinct names below one folder", table.spec.name);
  }
  require_all_are_found(table, destination);
}

Publication stage_publication(const PlannedTable& table, const Destination& publish, const Destination* quarantine,
                              const FailedRows& set_aside, const Resources& resources) {
  const std::vector<size_t> with_bad_rows = set_aside.rows().parts();
  const std::vector<std::string> indexes = indexes_to_store(*table.data, with_bad_rows, resources);
  OwnNames own(*table.data);
  Publication staged;
  // A second round is needed only if the first finds that an added column's name is taken.
  for (AddedNames added; added != own.added();) {
    added = own.added();
    staged = {stage(quarantine), stage(&publish)};
    for (size_t part = 0; part < table.data->parts().size(); ++part) {
      const bool copied = !is_split(table, part, with_bad_rows) && indexes[part].empty();
      PartPublisher publisher(table, part, set_aside, added, resources);
      publisher.run(target_of(*table.data, part, &publish, staged.published.get()),
                    target_of(*table.data, part, quarantine, staged.quarantine.get()), copied);
      own.add_keys_of(*table.data->parts()[part].source, publisher.may_clash(), resources);
    }
  }
  if (staged.quarantine) staged.quarantine->seal();
  staged.published->seal();
  return staged;
}

}  // namespace sluice
