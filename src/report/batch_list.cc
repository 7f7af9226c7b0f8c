// `sluice batches`.
#include "report/batch_list.h"

#include "base/assert.h"
#include "base/text.h"
#include "report/listing.h"
#include "report/page.h"
#include "sluice/history.h"

namespace sluice {
namespace {

Ink ink_of_batch(const BatchStanding& batch) {
  switch (batch.state) {
    case BatchStanding::State::Published:
    case BatchStanding::State::Passed:
      return batch.failed_checks > 0 ? Ink::Warning : Ink::Good;
    case BatchStanding::State::Failed:
    case BatchStanding::State::Error:
    case BatchStanding::State::Absent:
      return Ink::Bad;
    case BatchStanding::State::Skipped:
      return Ink::Faint;
  }
  unreachable();
}

std::string remark_on_batch(const BatchStanding& batch) {
  if (batch.state == BatchStanding::State::Skipped) return "by " + batch.skipped_by + ": " + batch.reason;
  return batch.failed_checks > 0 ? grouped(batch.failed_checks, "check") + " did not hold" : "";
}

std::string batches_as_text(const std::vector<BatchStanding>& batches, const Terminal& terminal) {
  Page page(terminal);
  if (batches.empty()) {
    page.line(0, {{"No batch has been scanned."}});
    return page.text();
  }
  std::vector<std::vector<Page::Span>> rows(1);
  for (const char* heading : {"table", "batch", "state", "rows", "scan", ""}) rows[0].push_back({heading, Ink::Faint});
  for (const BatchStanding& batch : batches) {
    rows.push_back({{batch.table},
                    {batch.batch, Ink::Strong},
                    {std::string(to_string(batch.state)), ink_of_batch(batch)},
                    {batch.rows ? grouped(*batch.rows) : ""},
                    {batch.scan ? "#" + std::to_string(*batch.scan) : ""},
                    {remark_on_batch(batch)}});
  }
  page.grid(0, std::move(rows), {true, true, true, false, false, false});
  return page.text();
}

std::string batches_as_json(const std::vector<BatchStanding>& batches) {
  JsonWriter json;
  begin_items(json);
  for (const BatchStanding& batch : batches) {
    json.begin_object(kSpaced);
    write_text(json, "table", batch.table);
    write_standing(json, batch);
    json.end_object();
  }
  return end_items(json, batches.size());
}

}  // namespace

void write_standing(JsonWriter& json, const BatchStanding& batch) {
  write_text(json, "batch", batch.batch);
  write_text(json, "state", to_string(batch.state));
  write_number_or_null(json, "scan", batch.scan);
  write_number_or_null(json, "rows", batch.rows);
  json.key("failed_checks").number(batch.failed_checks);
  write_text_or_null(json, "skipped_by", batch.skipped_by);
  write_text_or_null(json, "reason", batch.reason);
}

std::string render(const std::vector<BatchStanding>& batches, Format format, const Terminal& terminal) {
  return lists_as_json(format) ? batches_as_json(batches) : batches_as_text(batches, terminal);
}

}  // namespace sluice
