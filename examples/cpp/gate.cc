// gate FILE: checks a table of orders, and says which lines are at fault.
#include <sluice/sluice.h>

#include <iostream>

int main(int argc, char** argv) try {
  const auto suite = sluice::Suite::from_yaml("checks: [not_null: order_total, unique: order_id]");
  const sluice::Result result = sluice::check(suite, {{.locations = {argv + 1, argv + argc}}});
  for (const std::string& error : result.errors()) std::cerr << error << '\n';
  for (const sluice::Anomaly& anomaly : result.tables[0].anomalies) {
    for (const sluice::SourceRecord& record : anomaly.source_records) {
      std::cout << "row " << record.row.value_or(0) << ": " << anomaly.failed_checks[0].message << '\n';
    }
  }
  return result.exit_status();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
