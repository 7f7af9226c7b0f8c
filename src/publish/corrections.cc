#include "publish/corrections.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "formats/edit_rows.h"
#include "formats/open_files.h"
#include "plan/open_table.h"
#include "table/excerpts.h"
#include "table/row_hashes.h"

namespace sluice {
namespace {

/// For each row that is corrected, the row of the readmission's file that takes its place.
using Corrections = std::map<RowId, uint64_t>;

/// How well a row's place suits the correction of an equal row, from best to worst.
enum class Suitability : uint8_t { OwnRow, OwnFile, OwnFolders, None };

Suitability suitability_of(RowId row, const OriginalRow& original, const Table& table,
                           const std::map<uint64_t, size_t>& parts_by_name) {
  const auto own = parts_by_name.find(original.file);
  if (own == parts_by_name.end()) return Suitability::OwnFolders;
  if (own->second == part_of(row))
    return row_in_part(row) + 1 == original.row ? Suitability::OwnRow : Suitability::OwnFile;
  // In other folders, it has other values.
  const bool has_same_folders = table.parts()[own->second].partition == table.parts()[part_of(row)].partition;
  return has_same_folders ? Suitability::OwnFolders : Suitability::None;
}

/// Rows that are alike differ only in where they stand. So each correction takes the last free one among those whose
/// places suit it best. As many stay as were published.
Corrections place_corrections(const Table& table, const Readmission& readmission, const Resources& resources) {
  const std::vector<OriginalRow>& originals = readmission.originals;
  const std::vector<std::vector<RowId>> equal = find_equal_rows(table, originals, resources);
  std::map<uint64_t, size_t> parts_by_name;
  for (size_t part = 0; part < table.parts().size(); ++part)
    parts_by_name[hash_of_malformed(table.parts()[part].file->name)] = part;
  Corrections placed;
  std::vector<bool> is_placed(originals.size());
  for (const Suitability wanted : {Suitability::OwnRow, Suitability::OwnFile, Suitability::OwnFolders}) {
    for (size_t i = 0; i < originals.size(); ++i) {
      if (is_placed[i]) continue;
      std::vector<RowId> free = equal[i];
      std::erase_if(free, [&](RowId row) { return placed.contains(row); });
      if (free.size() <= originals[i].twins) continue;
      std::erase_if(free, [&](RowId row) { return suitability_of(row, originals[i], table, parts_by_name) != wanted; });
      if (free.empty()) continue;
      placed[free.back()] = i;
      is_placed[i] = true;
    }
  }
  return placed;
}

Table::Part corrected_part(const Table::Part& part, const RowEdits& edits, const OpenRequest& open_request) {
  if (!can_lend_rows(edits.lender->format, part.format))
    fail("{} is no longer of the format of the rows that were readmitted to it", part.file->name);
  if (!part.excerpt) return edited_part(part, edits, part.file->name, open_request);
  const Table::Part whole{part.file, part.format, part.partition, part.excerpt->whole};
  return excerpt_of(edited_part(whole, edits, part.file->name, open_request), part.excerpt->rows,
                    open_request.resources);
}

std::vector<Table::Part> corrected_parts(const Table& table, const Corrections& corrections, const HeldFile& lender,
                                         const OpenRequest& open_request) {
  std::map<size_t, RowEdits> edits;
  for (const auto& [row, corrected] : corrections) {
    RowEdits& of_part = edits.try_emplace(part_of(row), &lender.part, lender.added_columns()).first->second;
    of_part.changed[row_in_part(row)] = corrected;
  }
  std::vector<Table::Part> parts = table.parts();
  for (const auto& [number, of_part] : edits) parts[number] = corrected_part(parts[number], of_part, open_request);
  return parts;
}

std::vector<std::string> notes_of_corrections(size_t applied, size_t all, const Place& quarantine) {
  std::vector<std::string> notes;
  if (applied > 0)
    notes.push_back(format("{} that had been readmitted {} taken as corrected", counted(applied, "row"),
                           applied == 1 ? "is" : "are"));
  if (applied < all) {
    notes.push_back(
        format("the source no longer has {} that had been corrected and readmitted, so the source's word stands; "
               "the corrections are kept in a hidden folder beside {}",
               counted(all - applied, "row"), quarantine.name));
  }
  return notes;
}

std::unique_ptr<Table> open_corrected(const TableSpec& spec, OpenRequest open_request) {
  const Place quarantine(spec.quarantine, open_request.masked);
  const std::vector<Readmission> readmissions = readmissions_from(quarantine);
  if (readmissions.empty()) return open_table(spec, open_request);
  open_request.every_column = true;
  std::unique_ptr<Table> table = open_table(spec, open_request);
  if (table->residence() != Residence::Files) return table;
  size_t applied = 0;
  size_t all = 0;
  for (const Readmission& readmission : readmissions) {
    const Corrections corrections = place_corrections(*table, readmission, open_request.resources);
    const HeldFile lender({local_file(readmission.rows_file, "the rows readmitted from " + quarantine.name)},
                          open_request, table->columns());
    applied += corrections.size();
    all += readmission.originals.size();
    table = table->with_parts(corrected_parts(*table, corrections, lender, open_request),
                              notes_of_corrections(applied, all, quarantine));
  }
  return table;
}

}  // namespace

void apply_corrections(TableSpec& table) {
  if (table.quarantine.empty() || is_url(table.quarantine)) return;
  const TableSpec as_given{.name = table.name,
                           .named = table.named,
                           .where = table.where,
                           .source = table.source,
                           .options = table.options,
                           .quarantine = table.quarantine,
                           .opener = table.opener};
  table.opener = [as_given](const OpenRequest& open_request) { return open_corrected(as_given, open_request); };
}

void CorrectionsWatch::add(const TableSpec& table) {
  if (table.quarantine.empty() || is_url(table.quarantine)) return;
  readmissions_[table.quarantine] = count_readmissions(Place(table.quarantine));
}

void CorrectionsWatch::require_no_news() const {
  for (const auto& [quarantine, before] : readmissions_) {
    if (count_readmissions(Place(quarantine)) != before)
      fail("rows were readmitted while the table was being checked, so nothing was changed; check it again");
  }
}

HeldFile::HeldFile(const FoundFile& found, OpenRequest open_request, const std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  added = AddedNames::beside(names);
  open_request.every_column = true;
  // The folders above it are the quarantine's, and the file is read by itself.
  std::erase_if(open_request.fields, [&](const std::string& field) {
    return std::ranges::any_of(found.partition, [&](const auto& folder) { return fold(folder.first) == fold(field); });
  });
  std::vector<std::string>& given_names = open_request.options.column_names;
  if (!given_names.empty()) std::ranges::copy(added_columns(), std::back_inserter(given_names));
  part = open_part({found.file}, open_request);
  const std::vector<Column>& own = part.source->columns();
  const bool has_names = open_request.options.has_header || part.format == FileFormat::Json || is_columnar(part.format);
  if (!has_names && own.size() > 3) added = {own[own.size() - 3].name, own[own.size() - 2].name, own.back().name};
}

std::vector<std::vector<RowId>> find_equal_rows(const Table& table, const std::vector<OriginalRow>& originals,
                                                const Resources& resources) {
  // A quarantine may have a column that the table does not, as when it stores a pandas index.
  std::set<uint64_t> names;
  for (const Column& column : table.columns()) names.insert(hash_of_column_name(column.name));
  std::unordered_map<uint64_t, std::vector<RowId>> rows_by_hash;
  std::vector<uint64_t> hashes;
  for (const OriginalRow& original : originals) {
    uint64_t& hash = hashes.emplace_back();
    for (const auto& [name, cell] : original.cells) hash += names.contains(name) ? cell : 0;
    rows_by_hash.try_emplace(hash);
    rows_by_hash.try_emplace(original.as_malformed);
  }
  const RowHasher hasher(table);
  std::mutex mutex;
  table.scan(request_for_whole_rows(table, resources), "", [&](unsigned, size_t part, const Batch& batch) {
    std::vector<uint64_t> of_rows;
    hasher.hash(part, batch, of_rows);
    for (size_t row = 0; row < batch.size; ++row) {
      const auto found = rows_by_hash.find(of_rows[row]);
      if (found == rows_by_hash.end()) continue;
      const std::scoped_lock lock(mutex);
      found->second.push_back(row_id(part, batch.first_row + row));
    }
  });
  std::vector<std::vector<RowId>> equal;
  for (size_t i = 0; i < originals.size(); ++i) {
    std::vector<RowId>& rows = equal.emplace_back(rows_by_hash.at(hashes[i]));
    std::ranges::copy(rows_by_hash.at(originals[i].as_malformed), std::back_inserter(rows));
    std::ranges::sort(rows);
  }
  return equal;
}

}  // namespace sluice
