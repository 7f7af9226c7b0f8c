#include "history/result_texts.h"

#include <algorithm>

namespace sluice::history {
namespace {

void rewrite_quotations(Exposure& exposure, const Rewrite& rewrite) {
  for (std::vector<Exposure::Quotation>* quotations : {&exposure.of_cells, &exposure.of_values}) {
    for (Exposure::Quotation& quotation : *quotations) {
      rewrite(quotation.text);
      rewrite(quotation.instead);
    }
  }
}

void rewrite_files(Anomaly& anomaly, const Rewrite& rewrite) {
  for (SourceRecord& record : anomaly.source_records) {
    rewrite(record.file);
    for (SourceRecord& other : record.beside) rewrite(other.file);
  }
}

void rewrite_table(TableResult& table, const Rewrite& rewrite) {
  rewrite(table.source);
  rewrite(table.error);
  std::ranges::for_each(table.notes, rewrite);
  for (CheckResult& check : table.checks) {
    rewrite_texts_of(check, table, rewrite);
    rewrite(check.description);
    if (check.explanation) rewrite(check.explanation->place);
    if (check.exposure) rewrite_quotations(*check.exposure, rewrite);
  }
  for (Anomaly& anomaly : table.anomalies) rewrite_files(anomaly, rewrite);
}

}  // namespace

void rewrite_texts_of(CheckResult& check, TableResult& table, const Rewrite& rewrite) {
  for (std::string* text : {&check.message, &check.error, &check.filter}) rewrite(*text);
  std::ranges::for_each(check.notes, rewrite);
  std::erase(check.notes, "");
  if (check.success) return;
  for (Anomaly& anomaly : table.anomalies) {
    for (FailedCheck& failed : anomaly.failed_checks) {
      if (failed.check != check.name) continue;
      rewrite(failed.message);
      rewrite(failed.standard_message);
    }
  }
}

void rewrite_texts(Result& result, const Rewrite& rewrite) {
  rewrite(result.error);
  std::ranges::for_each(result.warnings, rewrite);
  for (Written& written : result.written) {
    for (std::string* text : {&written.path, &written.replaced, &written.moved_to}) rewrite(*text);
  }
  for (TableResult& table : result.tables) rewrite_table(table, rewrite);
}

}  // namespace sluice::history
