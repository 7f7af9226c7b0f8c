#include "series/row_move.h"

#include <algorithm>
#include <set>

#include "base/os/file_status.h"
#include "formats/open_files.h"
#include "formats/text/split.h"
#include "publish/existing.h"
#include "publish/held.h"
#include "series/batched_table.h"
#include "series/corrected_rows.h"
#include "store/folder_walk.h"
#include "store/partition.h"
#include "table/names.h"
#include "table/row_hashes.h"

namespace sluice {
namespace {

Place place_that_exists(const std::string& path, const std::vector<std::string>& masked,
                        std::string_view what_it_lacks) {
  Place place(path, masked);
  if (!is_taken(place)) fail("{}: nothing is at {}", what_it_lacks, place.name);
  return place;
}

bool is_folder_at(const Place& place) {
  std::error_code ignored;
  return std::filesystem::is_directory(place.target, ignored);
}

std::unique_ptr<Staged> stage_like(const Place& place) {
  return is_folder_at(place) ? store_of(place).stage_folder(place) : store_of(place).stage_file(place);
}

FoundFile only_file_at(const std::string& path, const std::vector<std::string>& masked) {
  const std::vector<FoundFile> files = find_files({{path}}, masked).files;
  if (files.size() != 1) fail("{} is {} files; readmit one at a time", shown_location(path, masked), files.size());
  return {files[0].file};
}

void copy_whole_file(const File& file, OutputStream& out) {
  constexpr size_t kBytesAtATime = size_t{1} << 20;
  const std::unique_ptr<Bytes> bytes = file.open();
  Buffer<char> block;
  for (uint64_t offset = 0; offset < file.size; offset += kBytesAtATime)
    out.write({block.room(kBytesAtATime), bytes->read_at(offset, block.room(kBytesAtATime), kBytesAtATime)});
}

OpenRequest with_every_column(OpenRequest open_request) {
  open_request.every_column = true;
  return open_request;
}

}  // namespace

RowMove::RowMove(const TableSpec& table, const std::string& fixed, OpenRequest open_request)
    : open_request_(with_every_column(std::move(open_request))),
      publish_(place_that_exists(table.publish, open_request_.masked, "there is no publication to add rows to")),
      quarantine_(place_that_exists(table.quarantine, open_request_.masked, "no rows are held")),
      lock_({publish_, quarantine_}, open_request_.resources),
      published_(open_files(find_files(location_of_output(table.publish, table), open_request_.masked), open_request_)),
      held_(location_of_output(table.quarantine, table), open_request_, published_->columns()),
      fixed_(only_file_at(fixed, open_request_.masked), open_request_, published_->columns()),
      keys_(keys_of_rows(fixed_, open_request_.resources)) {
  const std::string& name = fixed_.part.file->name;
  if (keys_.empty()) fail("{} has no rows", name);
  // A row that was edited where it is held no longer says which row of the source it was.
  if (input_of_held_rows(quarantine_).empty() && lies_within(real_place(fixed), quarantine_.target))
    fail(
        "{} was edited in the quarantine itself; keep a copy of your corrections elsewhere, check the table again to "
        "hold its rows afresh, and then readmit the copy",
        name);
  held_rows_ = held_.find(keys_, name);
  const CorrectedRows corrected(fixed_, held_, held_rows_, open_request_.resources);
  corrected.require_to_be_their_own();
  for (const Check& check : table.checks) {
    if (check.spec.rule == "well_formed") corrected.require_records_to_be_mended(check.name);
  }
  // The header of a file that has lost it is a row, which may hold a masked value.
  if (!open_request_.any_mask) changes_ = corrected.changes();
  resume_if_cut_short();
  if (!are_published_) assign_rows_to_files();
  require_columns_of_publication();
}

void RowMove::resume_if_cut_short() {
  const std::vector<Readmission> earlier = readmissions_from(quarantine_);
  if (earlier.empty() || earlier.back().held_before != state_of_output(quarantine_)) return;
  if (earlier.back().published_before == state_of_output(publish_)) {
    never_published_ = earlier.back();
    return;
  }
  const auto is_same_row = [](const HeldKey& key, const OriginalRow& row) {
    return hash_of_malformed(key.first) == row.file && key.second == row.row;
  };
  are_published_ = std::ranges::equal(keys_, earlier.back().originals, is_same_row);
  if (!are_published_) {
    fail(
        "an earlier readmission from {} was cut short after its rows were published; give its file again to finish it, "
        "or check the table again",
        quarantine_.name);
  }
}

void RowMove::assign_rows_to_files() {
  const std::vector<Table::Part>& parts = published_->parts();
  for (size_t row = 0; row < held_rows_.size(); ++row) {
    const Table::Part& held = held_.files()[part_of(held_rows_[row])].part;
    const auto has_its_name = [&](const Table::Part& part) { return part.file->relative == held.file->relative; };
    const bool has_one_choice = !is_folder_at(publish_) || (!is_folder_at(quarantine_) && parts.size() == 1);
    const auto own = has_one_choice ? parts.begin() : std::ranges::find_if(parts, has_its_name);
    const auto model = own != parts.end() ? own : std::ranges::find(parts, held.format, &Table::Part::format);
    if (model == parts.end() || !can_lend_rows(fixed_.part.format, model->format))
      fail("{} is not of the format of the rows that it corrects, as {} is", fixed_.part.file->name, held.file->name);
    const std::string& name = own != parts.end() ? own->file->relative : held.file->relative;
    additions_.try_emplace(name, model - parts.begin(), own == parts.end()).first->second.rows.push_back(row);
  }
}

/// A column that is dropped or added would lose values unseen. JSON's records may each have their own keys.
void RowMove::require_columns_of_publication() const {
  const std::vector<std::string> added = fixed_.added_columns();
  const auto require_all_in = [&](const Table::Part& one, const Table::Part& other) {
    for (const Column& column : one.source->columns()) {
      if (column.child || std::ranges::count(added, column.name) > 0 ||
          !matching_columns(other.source->columns(), column.name).empty())
        continue;
      // The header of a file that has lost it is a row.
      const std::string which = open_request_.any_mask ? "a column" : "the column " + quote(column.name);
      fail("{} has {} that {} does not; corrected rows must have the columns of the published ones", one.file->name,
           which, other.file->name);
    }
  };
  for (const auto& [name, addition] : additions_) {
    const Table::Part& model = published_->parts()[addition.model];
    if (model.format == FileFormat::Json) continue;
    require_all_in(model, fixed_.part);
    require_all_in(fixed_.part, model);
  }
  if (fixed_.part.format == FileFormat::Json) require_known_keys();
}

void RowMove::require_known_keys() const {
  for (const Column& column : fixed_.part.source->columns()) {
    const auto has_it = [&](const HeldFile& file) {
      return !matching_columns(file.part.source->columns(), column.name).empty();
    };
    if (column.child || std::ranges::any_of(held_.files(), has_it) ||
        !matching_columns(published_->columns(), column.name).empty())
      continue;
    fail("{} has {} that no published or held row has", fixed_.part.file->name,
         open_request_.any_mask ? "a key" : "the key " + quote(column.name));
  }
}

RowEdits RowMove::edits_for(const Addition& addition, bool keeps_own_rows) const {
  return {.lender = &fixed_.part,
          .ignored = fixed_.added_columns(),
          .keeps_own_rows = keeps_own_rows,
          .appended = addition.rows};
}

std::unique_ptr<Table> RowMove::rows_to_check() const {
  std::vector<Table::Part> parts = published_->parts();
  for (const auto& [name, addition] : additions_) {
    Table::Part model = published_->parts()[addition.model];
    for (const auto& [key, value] : addition.is_new ? partition_of(name) : Partition()) {
      std::erase_if(model.partition, [&](const auto& folder) { return folder.first == key; });
      model.partition.emplace_back(key, value);
    }
    const std::string shown =
        fixed_.part.file->name +
        (additions_.size() > 1 ? format(" (its rows for {})", shown_location(name, open_request_.masked)) : "");
    // A few rows need not have each key of JSON that the checks name.
    OpenRequest of_new_rows = open_request_;
    if (model.format == FileFormat::Json) of_new_rows.fields.clear();
    parts.push_back(edited_part(model, edits_for(addition, false), shown, of_new_rows));
  }
  return published_->with_parts(std::move(parts));
}

void RowMove::stage_publication() {
  staged_publication_ = stage_like(publish_);
  const auto open = [&](const std::string& name) -> OutputStream& {
    return staged_publication_->open(is_folder_at(publish_) ? name : "");
  };
  for (const Table::Part& part : published_->parts()) {
    if (!additions_.contains(part.file->relative)) copy_whole_file(*part.file, open(part.file->relative));
  }
  for (const auto& [name, addition] : additions_) {
    write_edited(published_->parts()[addition.model], edits_for(addition, !addition.is_new),
                 open_request_.options.encoding, open(name), open_request_.resources);
  }
  staged_publication_->seal();
  staged_publication_->prepare();
}

void RowMove::stage_quarantine() {
  staged_quarantine_ = stage_like(quarantine_);
  std::vector<RowEdits> edits(held_.files().size());
  for (const RowId row : held_rows_) edits[part_of(row)].changed[row_in_part(row)] = std::nullopt;
  const bool is_folder = is_folder_at(quarantine_);
  for (size_t file = 0; file < edits.size(); ++file) {
    const Table::Part& part = held_.files()[file].part;
    const bool is_emptied = edits[file].changed.size() == held_.rows_in(file);
    if (is_folder && is_emptied && is_blank_without_rows(part, open_request_.options)) continue;
    OutputStream& out = staged_quarantine_->open(is_folder ? part.file->relative : "");
    if (edits[file].changed.empty()) {
      copy_whole_file(*part.file, out);
    } else {
      write_edited(part, edits[file], open_request_.options.encoding, out, open_request_.resources);
    }
  }
  staged_quarantine_->seal();
  staged_quarantine_->prepare();
}

std::vector<Written> RowMove::stage(const std::string& table_name) {
  if (!are_published_) {
    readmission_ = {.published_before = state_of_output(publish_),
                    .held_before = state_of_output(quarantine_),
                    .originals = held_.originals(held_rows_, keys_)};
    const std::vector<std::vector<RowId>> twins =
        find_equal_rows(*published_, readmission_.originals, open_request_.resources);
    for (size_t row = 0; row < twins.size(); ++row) readmission_.originals[row].twins = twins[row].size();
    stage_publication();
    written_.push_back(
        {.role = Written::Role::Readmitted, .table = table_name, .path = publish_.name, .rows = rows_moved()});
  }
  stage_quarantine();
  written_.push_back(
      {.role = Written::Role::Quarantine, .table = table_name, .path = quarantine_.name, .rows = rows_left()});
  return written_;
}

void RowMove::commit(std::vector<Written>& committed) {
  const std::string input = input_of_held_rows(quarantine_);
  if (!are_published_) {
    fixed_.part.file->require_unchanged();
    if (never_published_) remove_readmission(quarantine_, *never_published_);
    store_readmission(quarantine_, readmission_, *fixed_.part.file, held_.files().at(0).part.file->path);
    try {
      staged_publication_->commit();
    } catch (const Error&) {
      remove_readmission(quarantine_, readmission_);
      throw;
    }
    lock_.mark_begun();
    committed.push_back(written_.front());
    staged_publication_->sync();
  }
  staged_quarantine_->commit();
  committed.push_back(written_.back());
  staged_quarantine_->sync();
  write_held_record(quarantine_, input, rows_left());
  lock_.mark_finished();
}

}  // namespace sluice
