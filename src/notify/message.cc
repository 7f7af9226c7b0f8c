#include "notify/message.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/format.h"
#include "report/records.h"
#include "result/json.h"
#include "result/quarantining.h"

namespace sluice {
namespace {

// In bytes. Escaping makes a text at most six times as long, and a message with one item and no rows must still fit.
constexpr size_t kLongestLabel = 80;
constexpr size_t kLongestName = 160;
constexpr size_t kLongestSentence = 500;
constexpr size_t kLongestCell = 80;

constexpr size_t kMostRows = 3;
constexpr size_t kMostColumns = 8;
/// So many items keep their rows until all that follow them have been left out.
constexpr size_t kItemsBeforeRows = 3;

Cell clipped_cell(const Cell& cell) {
  const std::string text = clipped(cell.text, kLongestCell);
  return {text == cell.text ? cell.kind : Cell::Kind::Text, text};
}

/// The columns at fault come first.
Message::Row row_of(const SourceRecord& record) {
  const RecordGrid grid({&record});
  std::vector<std::string> columns = grid.columns();
  std::ranges::stable_partition(columns, [&](const std::string& column) { return grid.is_at_fault(record, column); });
  Message::Row row{.file = clipped(record.file, kLongestName),
                   .row = record.row,
                   .line = record.line,
                   .text = clipped(record.text.value_or(""), kLongestName)};
  for (const std::string& column : columns) {
    if (row.values.size() == kMostColumns) break;
    row.values.emplace_back(clipped(column, kLongestLabel), clipped_cell(grid.cell_of(record, column)));
  }
  row.more_values = columns.size() - row.values.size();
  return row;
}

void add_cells(Message::Item& item, const TableResult& table, const CheckResult& check) {
  item.explanation = clipped(join(explanation_lines(check), "; "), kLongestSentence);
  for (const ShownRow& shown : rows_shown_for(table, check)) {
    if (item.rows.size() == kMostRows) break;
    item.rows.push_back(row_of(*shown.record));
  }
}

void add_check(Message::Item& item, const CheckResult& check) {
  // Of a check with no message, the outcome may be the value that it observed.
  const bool has_words = !check.message.empty() || !check.observed || check.status == Status::Error;
  if (has_words) item.message = clipped(outcome_of(check), kLongestSentence);
  item.asserted_rows = check.asserted_rows;
  item.failed_rows = check.failed_rows;
  if (check.triage) item.assignee = clipped(check.triage->assignee, kLongestLabel);
}

Message::Item item_of(const Change& change, const Result& result, bool with_cells) {
  Message::Item item{.change = change};
  item.only_would_quarantine = change.event == Event::Quarantined && only_would_quarantine(result);
  item.change.table = clipped(change.table, kLongestName);
  item.change.check = clipped(change.check, kLongestName);
  item.change.anomalies.resize(std::min(change.anomalies.size(), Change::kMostNumbers));
  if (change.kind == Change::Kind::Recovered) return item;
  if (change.table.empty() && change.check.empty()) {
    item.message = clipped(result.error, kLongestSentence);
    return item;
  }
  const auto table = std::ranges::find(result.tables, change.table, &TableResult::name);
  if (table == result.tables.end()) return item;
  if (change.check.empty()) {
    item.message = clipped(change.is_hold ? hold_of(*table) : table->error, kLongestSentence);
    return item;
  }
  const auto check = std::ranges::find(table->checks, change.check, &CheckResult::name);
  if (check == table->checks.end()) return item;
  add_check(item, *check);
  if (with_cells) add_cells(item, *table, *check);
  return item;
}

std::string tally_of(const std::vector<Change>& changes) {
  using Kind = Change::Kind;
  std::vector<std::string> parts;
  for (const Kind kind : {Kind::Opened, Kind::Returned, Kind::Grew, Kind::Recovered}) {
    const uint64_t count = std::ranges::count(changes, kind, &Change::kind);
    if (count > 0) parts.push_back(format("{} {}", grouped(count), to_string(kind)));
  }
  return join(parts, ", ");
}

std::string id_of(const Channel& channel, const Alert& alert) {
  const ScanInfo& scan = alert.result.scan;
  // Without a history every scan has the same number, and several may start in one second.
  const std::string number = alert.is_recorded ? std::to_string(scan.id) : format("{} s{}", scan.seconds, scan.batch);
  const std::vector<std::string> parts = {
      channel.name, scan.suite, scan.env, scan.host, number, scan.started_at, write_part(alert.changes)};
  return stable_digest(write_part(parts));
}

bool has_cells(const Message::Item& item) { return !item.rows.empty() || !item.explanation.empty(); }

void leave_out_least(Message& message) {
  std::vector<Message::Item>& items = message.items;
  const auto last = std::find_if(items.rbegin(), items.rend(), has_cells);
  const size_t up_to_last = items.rend() - last;
  const bool cells_go_first = up_to_last > kItemsBeforeRows || items.size() <= kItemsBeforeRows;
  if (up_to_last == 0 || !cells_go_first) {
    items.pop_back();
    ++message.more_items;
  } else if (last->rows.empty()) {
    last->explanation.clear();
  } else {
    last->rows.pop_back();
  }
}

}  // namespace

std::string Message::command() const { return scan ? format("sluice show {}", *scan) : ""; }

size_t Message::parts() const {
  size_t count = items.size();
  for (const Item& item : items) count += item.rows.size() + (item.explanation.empty() ? 0 : 1);
  return count;
}

Message Message::cut_to(size_t most_parts) const {
  Message shorter = *this;
  while (shorter.parts() > most_parts) leave_out_least(shorter);
  return shorter;
}

Message message_of(const Channel& channel, const Alert& alert) {
  const ScanInfo& scan = alert.result.scan;
  Message message{.id = id_of(channel, alert),
                  .suite = clipped(scan.suite, kLongestLabel),
                  .env = clipped(scan.env, kLongestLabel),
                  .user = clipped(scan.user, kLongestLabel),
                  .host = clipped(scan.host, kLongestLabel),
                  .scan = alert.is_recorded ? std::optional(scan.id) : std::nullopt,
                  .batch = clipped(scan.batch, kLongestLabel),
                  .started_at = clipped(scan.started_at, kLongestLabel),
                  .gate_is_open = alert.result.success,
                  .summary = summary_of(alert.result),
                  .tally = tally_of(alert.changes)};
  for (const Event event : kEvents) {
    for (const Change& change : alert.changes) {
      if (change.event == event && message.items.size() < kMostItems)
        message.items.push_back(item_of(change, alert.result, channel.rows));
    }
  }
  message.more_items = alert.changes.size() - message.items.size();
  return message;
}

std::string clipped(std::string_view text, size_t bytes) {
  constexpr std::string_view kEllipsis = "…";
  std::string valid = escape_bad_bytes(text.substr(0, bytes + 1));
  if (valid.size() <= bytes) return valid;
  valid.resize(bytes - kEllipsis.size());
  valid.resize(utf8_prefix(valid));
  return valid.append(kEllipsis);
}

}  // namespace sluice
