#include "notify/prose.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/format.h"

namespace sluice {
namespace {

/// Slack's limit on a header.
constexpr size_t kLongestTitle = 150;

Status status_of(Event event) {
  switch (event) {
    case Event::Closed:
      return Status::Failed;
    case Event::Warned:
      return Status::Warned;
    case Event::Quarantined:
      return Status::Quarantined;
    case Event::Error:
      return Status::Error;
    case Event::Recovered:
      return Status::Passed;
  }
  unreachable();
}

std::string capitalised(std::string_view words) { return upper(words.substr(0, 1)).append(words.substr(1)); }

std::string what_changed(const Message::Item& item) {
  const Change& change = item.change;
  if (change.is_hold) return "a hold on " + change.table;
  if (change.check.empty()) return change.table.empty() ? "an error of the run" : "an error of " + change.table;
  std::string check = format("{} on {}", change.check, change.table);
  if (change.event == Event::Recovered) return check;
  return format("{} ({})", check, item.only_would_quarantine ? "would quarantine" : to_string(status_of(change.event)));
}

/// `Anomalies 4, 5 and 410 more`.
std::string anomalies_of(const Change& change) {
  std::vector<std::string> numbers;
  numbers.reserve(change.anomalies.size() + 1);
  for (const int64_t number : change.anomalies) numbers.push_back(std::to_string(number));
  if (change.count > numbers.size()) numbers.push_back(grouped(change.count - numbers.size()) + " more");
  return format("{} {}", numbers.size() == 1 ? "Anomaly" : "Anomalies", join_words(numbers));
}

std::string facts_of(const Message::Item& item) {
  std::vector<std::string> facts;
  if (item.change.of_stand_in) facts.emplace_back("This is of data given in place of a source.");
  const uint64_t failed = item.failed_rows.value_or(0);
  if (item.asserted_rows && failed > 0) {
    facts.push_back(format("{} of {} failed ({}).", grouped(failed), grouped(*item.asserted_rows, "row"),
                           percentage(failed, *item.asserted_rows)));
  }
  if (!item.change.anomalies.empty()) facts.push_back(anomalies_of(item.change) + ".");
  if (!item.assignee.empty()) facts.push_back(format("Assigned to {}.", item.assignee));
  return join(facts, " ");
}

std::string place_of(const Message::Row& row) {
  const std::string file = row.file.empty() ? "" : " of " + row.file;
  if (row.line) return format("Line {}{}", *row.line, file);
  return row.row ? format("Row {}{}", *row.row, file) : "A row" + file;
}

std::string line_of(const Message::Row& row) {
  std::vector<std::string> parts;
  for (const auto& [column, cell] : row.values) parts.push_back(format("{} = {}", column, plain_cell(cell)));
  if (row.more_values > 0) parts.push_back("and " + grouped(row.more_values, "more column"));
  if (!row.text.empty()) parts.push_back(row.text);
  return parts.empty() ? place_of(row) : format("{}: {}", place_of(row), join(parts, ", "));
}

Prose::Paragraph paragraph_of(const Message::Item& item) {
  const Change& change = item.change;
  std::vector<std::string> lines = {item.message, facts_of(item), item.explanation};
  for (const Message::Row& row : item.rows) lines.push_back(line_of(row));
  std::erase(lines, "");
  std::ranges::transform(lines, lines.begin(), printable);
  return {printable(format("{} {}: {}", symbol_of(status_of(change.event)), capitalised(to_string(change.kind)),
                           what_changed(item))),
          lines};
}

std::string title_of(const Message& message) {
  std::string title = message.gate_is_open ? "Gate open" : "Gate closed";
  if (!message.suite.empty()) title += ": " + message.suite;
  if (!message.env.empty()) title += format(" ({})", message.env);
  if (!message.batch.empty()) title += ", batch " + message.batch;
  return clipped(printable(title), kLongestTitle);
}

std::string scan_of(const Message& message) {
  std::string line = message.scan ? format("Scan #{}", *message.scan) : "The scan";
  if (!message.batch.empty()) line += " of the batch " + message.batch;
  line += " started at " + message.started_at;
  if (!message.host.empty()) line += " on " + message.host;
  if (!message.user.empty()) line += ", run by " + message.user;
  return printable(line + ".");
}

}  // namespace

Prose prose_of(const Message& message) {
  Prose prose{.title = title_of(message), .opening = {capitalised(message.summary) + ".", scan_of(message)}};
  prose.subject = format("{}, {}", prose.title, message.tally);
  for (const Message::Item& item : message.items) prose.paragraphs.push_back(paragraph_of(item));
  if (message.more_items > 0) prose.closing.push_back(format("And {}.", grouped(message.more_items, "more change")));
  prose.closing.push_back(message.scan
                              ? "To see more: " + message.command()
                              : "The run had no history, so it takes every failure as new and knows of no waiver.");
  return prose;
}

std::string inert(std::string_view text) {
  // The space goes between the two groups.
  static const RE2 openings[] = {R"((\B@)([\pL\pN]))",  // Inside a word, it is part of an address.
                                 R"((?i)(@)(here|channel|everyone))",
                                 R"((<)([\pL/!@#]))",
                                 R"((:)(//))",
                                 R"((?i)(www)(\.))",
                                 R"((\])(\())",
                                 R"((\{)(DATE|TIME))"};
  std::string safe(text);
  for (const RE2& opening : openings) RE2::GlobalReplace(&safe, opening, "\\1\u200B\\2");
  return safe;
}

}  // namespace sluice
