#include "publish/publish.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/assert.h"
#include "base/fail.h"
#include "formats/split.h"
#include "formats/text/split.h"
#include "publish/part_changes.h"
#include "store/text_sink.h"

namespace sluice {
namespace {

/// The names that the columns which quarantine adds must not take.
class OwnNames {
 public:
  explicit OwnNames(const Table& table) {
    for (const Column& column : table.columns()) names_.insert(column.name);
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

  [[nodiscard]] AddedNames added() const { return AddedNames::beside({names_.begin(), names_.end()}); }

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

/// A destination, and what is staged for it.
struct Target {
  const Destination& destination;
  Staged& staged;
};

/// Writes one of a table's files.
class PartPublisher {
 public:
  PartPublisher(const PlannedTable& table, size_t number, const BadRows& bad_rows, const Resources& resources)
      : table_(table),
        number_(number),
        part_(table.data->parts()[number]),
        bad_rows_(bad_rows),
        resources_(resources) {}

  /// For a file that stays as it is. No row of it is parsed again.
  void copy_whole(const Target& good, const std::optional<Target>& bad) const {
    require_sound_as_stored(part_, resources_);
    copy_bytes_to(good);
    if (bad) write_without_rows(*bad);
  }

  /// Returns TextSplitter::rows_that_may_clash().
  [[nodiscard]] std::vector<uint64_t> split(const Target& good, const std::optional<Target>& bad) const {
    if (is_plain_text(part_.format)) return split_text(good, bad);
    Nowhere nowhere;
    split_columnar(
        part_,
        {.good = &open(good), .bad = bad ? open(*bad) : nowhere, .bad_rows = bad_rows_, .resources = resources_});
    return {};
  }

 private:
  [[nodiscard]] OutputStream& open(const Target& target) const {
    const OutputLayout& layout = target.destination.layout;
    return target.staged.open(layout.is_folder ? layout.names[number_] : "");
  }

  [[nodiscard]] Compression stored_compression() const { return compression_of(*part_.file->open()); }

  /// Text is compressed as it was, unless it gets a new name that says how.
  [[nodiscard]] Compression compression_for(const Target& target) const {
    const std::string& path = target.destination.path;
    const bool keeps_name = target.destination.layout.is_folder || path == part_.file->relative;
    const Compression named = compression_by_name(path);
    const bool name_says_nothing = named == Compression::None && !format_by_name(path);
    return keeps_name || name_says_nothing ? stored_compression() : named;
  }

  void copy_bytes_to(const Target& target) const {
    const File& file = *part_.file;
    const bool as_stored = !is_plain_text(part_.format) || compression_for(target) == stored_compression();
    const auto bytes = as_stored ? file.open() : open_text(file, "");
    const auto sink = text_sink(open(target), as_stored ? Compression::None : compression_for(target));
    copy_bytes(*bytes, *sink, Heartbeat(resources_, file.name));
  }

  void write_without_rows(const Target& bad) const {
    if (is_plain_text(part_.format)) {
      TextSplitter(part_, table_.spec.options.encoding, bad_rows_, {}, text_output(bad), resources_).finish();
    } else {
      split_columnar(part_, {.bad = open(bad), .bad_rows = bad_rows_, .resources = resources_});
    }
  }

  [[nodiscard]] TextOutput text_output(const Target& target) const {
    // A folder leaves out a file that would be blank, since nothing could then read the folder.
    const bool is_left_out = target.destination.layout.is_folder && is_blank_without_rows(part_, table_.spec.options);
    return {.open = [this, target]() -> OutputStream& { return open(target); },
            .compression = compression_for(target),
            .is_wanted_without_rows = !is_left_out};
  }

  [[nodiscard]] std::vector<uint64_t> split_text(const Target& good, const std::optional<Target>& bad) const {
    TextSplitter splitter(part_, table_.spec.options.encoding, bad_rows_, text_output(good),
                          bad ? text_output(*bad) : TextOutput(), resources_);
    Heartbeat heartbeat(resources_, table_.spec.name);
    table_.data->scan_part(number_, {.raw = true, .resources = resources_}, [&](const Batch& batch) {
      splitter.add(batch);
      heartbeat.beat(batch.first_row);
    });
    splitter.finish();
    return splitter.rows_that_may_clash();
  }

  const PlannedTable& table_;
  size_t number_;
  const Table::Part& part_;
  const BadRows& bad_rows_;
  const Resources& resources_;
};

std::unique_ptr<Staged> stage(const Destination& destination) {
  const Store& store = store_of(destination.place);
  return destination.layout.is_folder ? store.stage_folder(destination.place) : store.stage_file(destination.place);
}

/// Adds to `own` the names that it meets on the way.
void write_parts(const PlannedTable& table, const std::vector<PartChange>& changes, const FailedRows& set_aside,
                 const Target& good, const std::optional<Target>& bad, OwnNames& own, const Resources& resources) {
  const AddedNames added = own.added();
  for (size_t number = 0; number < changes.size(); ++number) {
    const Table::Part& part = table.data->parts()[number];
    const BadRows bad_rows(set_aside, number, part.file->name, added, part.excerpt.get());
    const PartPublisher publisher(table, number, bad_rows, resources);
    std::vector<uint64_t> may_clash;
    if (changes[number].is_copied_whole()) {
      publisher.copy_whole(good, bad);
    } else {
      may_clash = publisher.split(good, bad);
    }
    part.file->require_unchanged();
    own.add_keys_of(*part.source, may_clash, resources);
  }
}

}  // namespace

Publication stage_publication(const PlannedTable& table, const Destination& publish, const Destination* quarantine,
                              const FailedRows& set_aside, const Resources& resources) {
  if (quarantine == nullptr && set_aside.rows().size() > 0)
    fail("cannot publish {}: some of its rows are set aside, and it has no `quarantine` path for them",
         table.spec.name);
  const std::vector<PartChange> changes = changes_to_parts(table, set_aside, resources);
  OwnNames own(*table.data);
  // A second round is needed only if the first finds that an added column's name is taken.
  while (true) {
    Publication staged;
    std::optional<Target> bad;
    if (quarantine != nullptr) {
      staged.quarantine = stage(*quarantine);
      bad.emplace(Target{*quarantine, *staged.quarantine});
    }
    staged.published = stage(publish);
    const AddedNames written = own.added();
    write_parts(table, changes, set_aside, {publish, *staged.published}, bad, own, resources);
    if (own.added() != written) continue;
    if (staged.quarantine) staged.quarantine->seal();
    staged.published->seal();
    return staged;
  }
}

}  // namespace sluice
