#include "publish/read_back.h"

#include <algorithm>
#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "formats/csv/read_back.h"
#include "publish/part_changes.h"
#include "store/encoding.h"
#include "suite/rules/rule.h"
#include "table/names.h"

namespace sluice {
namespace {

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
    if (!check.claim.is_about_columns || check.on_fail == OnFail::Warn) continue;
    const std::vector<const Metric*> measured(check.claim.fields.size(), &no_bad_values);
    const Judgement judgement = check.claim.judge({measured, probe, table.spec.options});
    if (!judgement.holds) return judgement.failure;
  }
  return "";
}

/// `index` is the column that the file gains, if any.
std::string why_schema_fails(const PlannedTable& table, const Table::Part& part, std::string_view path,
                             const std::string& index) {
  // The folders that lead to the suite give no columns.
  const std::string_view in_common(path.begin(), std::ranges::mismatch(path, table.spec.where.base).in1);
  if (const size_t slash = in_common.rfind('/'); slash != std::string_view::npos) path.remove_prefix(slash + 1);
  const std::vector<std::string> keys = partition_keys(path);
  const bool same_keys = std::ranges::equal(keys, part.partition, {}, {}, &Partition::value_type::first);
  std::vector<Column> columns = part.source->columns();
  if (columns.empty() || (same_keys && index.empty())) return "";
  const size_t own = columns.size();
  if (!index.empty()) columns.push_back({index, {Kind::Integer}});
  for (const std::string& key : keys) {
    if (matching_columns(columns, key).empty()) columns.push_back({key, {Kind::Cell}});
  }
  const bool gains_columns = columns.size() > own;
  if (!gains_columns) return "";
  const std::string failure = schema_failure(table, std::move(columns));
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

std::string why_indexes_differ(const Table& table, const std::vector<PartChange>& changes) {
  const auto first = std::ranges::find_if_not(changes, &std::string::empty, &PartChange::gained_index);
  if (first == changes.end()) return "";
  const std::string& index = first->gained_index;
  for (size_t i = 0; i < changes.size(); ++i) {
    const Table::Part& part = table.parts()[i];
    const bool will_have_it =
        changes[i].gained_index == index || !matching_columns(part.source->columns(), index).empty();
    if (will_have_it) continue;
    return format(
        "the pandas index {} has to become a column once rows are set aside, and {} has no such index, so "
        "the files would differ in schema",
        quote(index), part.file->name);
  }
  return "";
}

/// All that follows the first dot of the file's name.
std::string endings_of(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name.substr(std::min(name.find('.'), name.size()));
}

std::string why_text_differs(const PlannedTable& table, size_t number, const std::string& path, bool is_split,
                             const RowSet& gone, const OpenRequest& open_request) {
  const Table::Part& part = table.data->parts()[number];
  const std::string& encoding = table.spec.options.encoding;
  if (is_split && !survives_encoding(*part.file, encoding, open_request.resources)) {
    return format(
        "{} has characters that {} would write with other bytes, so its records cannot be split unchanged; "
        "convert it to UTF-8 first",
        part.file->name, encoding);
  }
  const bool is_plain_copy = !is_split && endings_of(path) == endings_of(part.file->path);
  if (part.format == FileFormat::Json || is_plain_copy) return "";
  if (csv_reads_back(part, number, path, gone, open_request)) return "";
  return format(
      "the rows of {} would read back differently, since a file's name and first records decide how it is "
      "read; keep the name's ending, set `delimiter`, or give the file a header that names every column",
      part.file->name);
}

}  // namespace

std::string why_read_back_differs(const PlannedTable& table, const Destination& publish, const FailedRows& set_aside,
                                  const OpenRequest& open_request) {
  const std::vector<PartChange> changes = changes_to_parts(table, set_aside, open_request.resources);
  std::string reason = why_indexes_differ(*table.data, changes);
  for (size_t i = 0; i < changes.size() && reason.empty(); ++i) {
    const Table::Part& part = table.data->parts()[i];
    const std::string path = publish.path_of(i);
    reason = why_schema_fails(table, part, path, changes[i].gained_index);
    if (reason.empty() && is_plain_text(part.format))
      reason = why_text_differs(table, i, path, changes[i].may_lose_rows, set_aside.rows(), open_request);
  }
  return reason;
}

}  // namespace sluice
