#include "history/check_words.h"

#include "base/text.h"

namespace sluice::history {
namespace {

/// Its counts go too, so that a search for a number finds only the anomaly that has it.
std::string message_without_values(const CheckResult& check) {
  if (!check.exposure) return "";
  std::string message = check.message;
  for (const auto* quotations : {&check.exposure->of_cells, &check.exposure->of_values}) {
    for (const Exposure::Quotation& quotation : *quotations) {
      if (!quotation.text.empty()) replace_all(message, quotation.text, quotation.instead);
    }
  }
  std::erase_if(message, is_digit);
  return message;
}

}  // namespace

void store_check_words(const Database& database, int64_t lineage, const Result& result) {
  for (const TableResult& table : result.tables) {
    for (const CheckResult& check : table.checks) {
      if (check.success || check.status == Status::Error) continue;
      database(
          "INSERT INTO check_words VALUES (?1, ?2, ?3, ?4) ON CONFLICT (lineage, id) DO UPDATE SET name = ?3, words = "
          "?4",
          lineage, check.id, check.name, fold(escape_bad_bytes(check.name + " " + message_without_values(check))));
    }
  }
}

AllCheckWords all_check_words(const Database& database) {
  AllCheckWords all;
  for (const Row& row : database("SELECT lineage, id, name, words FROM check_words"))
    all[{row.number(0), row.text(1)}] = {row.text(2), row.text(3)};
  return all;
}

}  // namespace sluice::history
