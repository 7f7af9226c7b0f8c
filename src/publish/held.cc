#include "publish/held.h"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "base/digest.h"
#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/os/file_system.h"
#include "base/text.h"
#include "publish/existing.h"
#include "publish/layout.h"
#include "report/format.h"
#include "store/local/published_list.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

std::string full_path_of(const File& file) {
  const bool is_local_path = !is_url(file.path) && file.path != "-";
  return is_local_path ? fs::absolute(file.path).lexically_normal().string() : file.path;
}

/// Of the paths and the bytes of a table's files.
std::string input_digest_of(const PlannedTable& table, const Resources& resources) {
  constexpr size_t kBlock = size_t{1} << 20;
  constexpr size_t kStretch = 16 * kBlock;
  struct Stretch {
    const File* file;
    uint64_t start;
    std::string digests;
  };
  std::string whole;
  std::vector<Stretch> stretches;
  for (const Table::Part& part : table.data->parts()) {
    const File& file = part.file->original ? *part.file->original : *part.file;
    whole += format("{} {}\n", quote(full_path_of(file)), file.size);
    for (uint64_t start = 0; start < file.size; start += kStretch) stretches.push_back({&file, start});
  }
  Heartbeat heartbeat(resources, table.spec.name);
  std::vector<Buffer<char>> blocks(resources.threads);
  for_each_index(resources, stretches.size(), [&](unsigned worker, size_t index) {
    Stretch& stretch = stretches[index];
    const auto bytes = stretch.file->open();
    const uint64_t end = std::min(stretch.start + kStretch, stretch.file->size);
    for (uint64_t offset = stretch.start; offset < end; offset += kBlock) {
      const size_t size = std::min<uint64_t>(kBlock, end - offset);
      char* block = blocks[worker].room(size);
      stretch.digests += stable_digest({block, bytes->read_at(offset, block, size)});
    }
    if (worker == 0) heartbeat.beat(0);
  });
  for (const Stretch& stretch : stretches) whole += stretch.digests;
  for (const Table::Part& part : table.data->parts()) part.file->require_unchanged();
  return stable_digest(whole);
}

/// What the hidden file says of the rows at a quarantine path.
struct HeldRecord {
  std::string input;
  uint64_t rows = 0;
};

/// Nothing unless it describes what is there now.
std::optional<HeldRecord> read_record(const Place& place) {
  std::ifstream file(place.record().target);
  HeldRecord record;
  std::string state;
  file >> record.input >> record.rows >> state;
  if (!file || state != state_of_output(place)) return std::nullopt;
  return record;
}

HeldBefore inspect(const Place& place, const PlannedTable& table, const std::function<std::string()>& input_digest,
                   const Resources& resources) {
  if (const auto record = read_record(place)) {
    const bool same_input = is_publishable(table) && record->input == input_digest();
    return {format("{} held from {} input", grouped(record->rows, "row"), same_input ? "the same" : "another"),
            !same_input};
  }
  if (holds_no_rows(place, table, resources)) return {describe_existing(place) + " with no rows", false};
  return {describe_existing(place) + " from an unknown input", true};
}

/// The time before the quarantine's name would keep a mask from knowing that for a partition folder.
std::string shown_earlier(const fs::path& path, const std::vector<std::string>& masked) {
  const std::string name = path.filename();
  const size_t after_time = name.find('-') + 1;
  return shown_location((path.parent_path() / "").string(), masked) + name.substr(0, after_time) +
         shown_location(name.substr(after_time), masked);
}

}  // namespace

HeldBefore held_before(const Place& quarantine, const PlannedTable& table, const Resources& resources) {
  return inspect(quarantine, table, [&] { return input_digest_of(table, resources); }, resources);
}

fs::path earlier_path(const Place& quarantine) {
  std::string stamp = to_text(clock_now()).substr(0, std::string_view("2027-01-31T08:00:00").size());
  std::erase_if(stamp, [](char c) { return c == '-' || c == ':'; });
  const fs::path folder = quarantine.target.parent_path() / kEarlierFolder;
  fs::path path = folder / format("{}Z-{}", stamp, quarantine.short_name());
  std::error_code ignored;
  for (int copy = 2; fs::exists(fs::symlink_status(path, ignored)); ++copy)
    path = folder / format("{}Z.{}-{}", stamp, copy, quarantine.short_name());
  return path;
}

HeldRows::HeldRows(const PlannedTable& table, const std::vector<std::string>& masked, Staged& staged, uint64_t rows,
                   const Resources& resources)
    : table_(table), masked_(masked), staged_(staged), rows_(rows), resources_(resources) {
  // It reads all of the input, which other runs should not have to wait for under the lock.
  if (rows_ > 0) input_digest();
}

const std::string& HeldRows::input_digest() {
  if (!input_digest_) input_digest_ = input_digest_of(table_, resources_);
  return *input_digest_;
}

void HeldRows::prepare(Written& written) {
  const bool is_anything_there = !written.replaced.empty();
  if (!is_anything_there) return;
  const HeldBefore held = inspect(staged_.place(), table_, [this] { return input_digest(); }, resources_);
  written.replaced = held.description;
  if (held.is_kept) make_room(written);
}

void HeldRows::make_room(Written& written) {
  const Place& place = staged_.place();
  kept_ = earlier_path(place);
  fs::path typed = table_.spec.quarantine;
  if (!typed.has_filename()) typed = typed.parent_path();
  // A link's rows are kept beside the file that it leads to.
  const fs::path beside_typed = typed.parent_path() / kEarlierFolder / kept_.filename();
  const bool is_beside_typed = resolved(beside_typed, place.name) == resolved(kept_, place.name);
  written.moved_to = shown_earlier(is_beside_typed ? beside_typed : kept_, masked_);
  const std::error_code problem = os::file_system().create_folder(kept_.parent_path());
  std::error_code ignored;
  const bool was_there = problem == std::errc::file_exists && fs::is_directory(kept_.parent_path(), ignored);
  if (problem && !was_there)
    fail("cannot move the rows held in {} to {}: {}", place.name, written.moved_to, problem.message());
}

void HeldRows::commit() {
  if (kept_.empty()) {
    staged_.commit();
  } else {
    staged_.commit_keeping(kept_);
  }
}

void HeldRows::write_record() { write_held_record(staged_.place(), rows_ > 0 ? input_digest() : "", rows_); }

std::string input_of_held_rows(const Place& quarantine) { return read_record(quarantine).value_or(HeldRecord()).input; }

void write_held_record(const Place& quarantine, const std::string& input, uint64_t rows) {
  const Place record = quarantine.record();
  remove_file(record);
  if (rows == 0 || input.empty()) return;
  try {
    const std::string line = format("{} {} {}\n", input, rows, state_of_output(quarantine));
    Descriptor(record.target, O_CREAT | O_EXCL | O_WRONLY, record.name).write(line);
  } catch (const Error&) {
    // Rows with no whole record are kept whatever the next input, so the record needs neither staging nor a sync.
    return;
  }
}

}  // namespace sluice
