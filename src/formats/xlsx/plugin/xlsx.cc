// A sheet as a source. It is rewritten as CSV in a temporary file, so that both formats follow the very same rules.
#include <algorithm>

#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/plugin/entry_points.h"
#include "formats/text/lines.h"
#include "formats/xlsx/plugin/sheet.h"
#include "formats/xlsx/plugin/workbook.h"

namespace sluice {
namespace {

class XlsxSource : public Source {
 public:
  XlsxSource(const File& file, OpenRequest open_request) {
    Package package(file);
    const Workbook workbook(package);
    const Workbook::Sheet& sheet = choose_sheet(workbook, file.name, open_request.options.sheet);
    const SheetRows rows = read_sheet(package, workbook, sheet.part, file.name, open_request);
    if (rows.rows.empty()) fail("{}: the sheet {} is empty", file.name, quote(sheet.name));
    const auto text = write_as_csv(rows, file.name, open_request);
    open_request.options.format.reset();
    open_request.options.delimiter = ',';
    open_request.options.quote.reset();
    open_request.options.encoding.clear();
    open_request.options.skip_rows = 0;
    csv_ = open_sheet_text(text, open_request, first_row_ - 1);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return csv_->columns(); }
  [[nodiscard]] uint64_t size_hint() const override { return csv_->size_hint(); }
  [[nodiscard]] uint64_t empty_rows() const override { return csv_->empty_rows(); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override { return csv_->scan(request); }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override {
    std::vector<Record> records = csv_->fetch(rows, resources);
    for (Record& record : records)
      record.line = first_row_ + (std::ranges::lower_bound(lines_, *record.line) - lines_.begin());
    return records;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = csv_->notes();
    if (!sheet_note_.empty()) notes.insert(notes.begin(), sheet_note_);
    return notes;
  }

  [[nodiscard]] std::string why_malformed(std::string_view record) const override {
    return csv_->why_malformed(record);
  }

 private:
  const Workbook::Sheet& choose_sheet(const Workbook& workbook, const std::string& file, const std::string& wanted) {
    std::vector<std::string> names;
    for (const auto& sheet : workbook.sheets) names.push_back(sheet.name);
    auto found = std::ranges::find_if(workbook.sheets, [&](const auto& sheet) {
      return wanted.empty() ? !sheet.hidden : fold(sheet.name) == fold(wanted);
    });
    if (found == workbook.sheets.end())
      fail("{} has no sheet named {}{}", file, quote(wanted), did_you_mean(wanted, names));
    if (wanted.empty() && names.size() > 1) {
      sheet_note_ =
          format("{}: read {}, the first of {} sheets; `sheet` picks another", file, quote(found->name), names.size());
    }
    return *found;
  }

  /// With a header, a separator ends every line, so that an empty last cell is never taken for one that does.
  std::shared_ptr<File> write_as_csv(const SheetRows& sheet, const std::string& name, const OpenRequest& open_request) {
    constexpr size_t kBlockBytes = 1 << 16;
    first_row_ = sheet.rows.front().number;
    require_room_for_sheet((sheet.rows.back().number - first_row_) * sheet.width, name, open_request.resources);
    Descriptor spool = Descriptor::temporary();
    std::string text;
    uint64_t size = 0;
    uint64_t line = 1;
    const auto add_row = [&](const SheetRows::Row& row) {
      text.append(row.text).append(sheet.width - row.fields, ',');
      if (!open_request.options.has_header) text.pop_back();
      text += '\n';
      lines_.push_back(line);
      line += 1 + count_line_ends(row.text);
    };
    const auto flush = [&] {
      spool.write(text);
      size += text.size();
      text.clear();
    };
    for (const SheetRows::Row& row : sheet.rows) {
      // The rows between have no values.
      while (first_row_ + lines_.size() < row.number) add_row({});
      add_row(row);
      if (text.size() >= kBlockBytes) flush();
    }
    flush();
    return spooled_file(std::move(spool), size, name);
  }

  std::unique_ptr<Source> csv_;
  size_t first_row_ = 0;
  /// The line of the CSV text on which each row of the sheet starts.
  std::vector<uint64_t> lines_;
  std::string sheet_note_;
};

}  // namespace

std::unique_ptr<Source> open_xlsx(const std::shared_ptr<const File>& file, const OpenRequest& open_request) {
  return std::make_unique<XlsxSource>(*file, open_request);
}

}  // namespace sluice
