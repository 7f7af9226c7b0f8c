#include "series/absent_table.h"

#include "table/table.h"

namespace sluice {
namespace {

class NoRowsSource final : public Source {
 public:
  explicit NoRowsSource(const std::vector<std::string>& names) {
    for (const std::string& name : names) columns_.push_back({name, {Kind::Missing}});
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  std::unique_ptr<Scan> scan(const ScanRequest& /*request*/) override { return std::make_unique<NoScan>(); }
  std::vector<Record> fetch(std::span<const uint64_t> /*rows*/, const Resources& /*resources*/) override { return {}; }
  [[nodiscard]] uint64_t size_hint() const override { return 0; }

 private:
  struct NoReader final : Reader {
    bool next(Batch& /*batch*/) override { return false; }
  };
  struct NoScan final : Scan {
    std::unique_ptr<Reader> reader() override { return std::make_unique<NoReader>(); }
  };

  std::vector<Column> columns_;
};

}  // namespace

void make_absent(TableSpec& table, const std::vector<std::string>& masked) {
  std::erase_if(table.checks, [](const Check& check) { return !check.claim.cadence; });
  table.disabled_checks.clear();
  table.publish.clear();
  table.quarantine.clear();
  table.options.types.clear();
  table.options.null_values_by_field.clear();
  // A mask that matches no column would be an error.
  table.opener = [masked](const OpenRequest&) {
    return std::make_unique<Table>(std::make_shared<NoRowsSource>(masked));
  };
}

void allow_no_rows(TableSpec& table) {
  std::erase_if(table.checks, [](const Check& check) { return check.spec.rule != "well_formed"; });
  table.disabled_checks.clear();
}

}  // namespace sluice
