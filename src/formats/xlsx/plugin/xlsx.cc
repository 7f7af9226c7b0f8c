// A sheet as a source. It is rewritten as CSV in a temporary file, so that both formats follow the very same rules.
#include <algorithm>

#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/csv/write.h"
#include "formats/plugin/entry_points.h"
#include "formats/text/text_source.h"
#include "formats/xlsx/plugin/workbook.h"
#include "table/malformed.h"

namespace sluice {
namespace {

// Excel's own limits.
constexpr size_t kMaxSheetRows = 1 << 20;
constexpr size_t kMaxSheetColumns = 1 << 14;

/// Collects the rows that have values. The range that a sheet declares is ignored, since writers get it wrong.
class SheetReader {
 public:
  struct Row {
    size_t number;
    size_t fields = 0;
    /// Each field with a comma after it.
    std::string text;
  };

  SheetReader(const Package& package, const Workbook& workbook, const std::string& name,
              const OpenRequest& open_request)
      : package_(package),
        workbook_(workbook),
        name_(name),
        open_request_(open_request),
        awaits_calculation_(workbook.awaits_calculation) {}

  void open(const XmlTag& tag) {
    rich_.open(tag);
    if (tag.name == "row") {
      const size_t number = xml_number(tag.attribute("r"), row_ + 1);
      if (number <= row_ || number > kMaxSheetRows) package_.fail_damaged("its rows are out of order or out of range");
      row_ = number;
      column_ = 0;
    } else if (tag.name == "c") {
      size_t column = 0;
      for (const char letter : tag.attribute("r").substr(0, 4))
        column = letter >= 'A' && letter <= 'Z' ? column * 26 + letter - 'A' + 1 : column;
      if (column == 0) column = column_ + 1;
      if (column <= column_ || column > kMaxSheetColumns || row_ == 0)
        package_.fail_damaged("its cells are out of order or out of range");
      column_ = column;
      cell_ = {std::string(tag.attribute("t")), xml_number(tag.attribute("s"), 0)};
    } else if (tag.name == "sheetCalcPr") {
      awaits_calculation_ |= xml_boolean(tag.attribute("fullCalcOnLoad")).value_or(false);
    }
  }

  void close(std::string_view name, std::string_view text) {
    rich_.close(name, text);
    if (name == "v") cell_.stored = text;
    if (name == "f") cell_.has_formula = true;
    if (name != "c") return;
    const bool is_zero_formula = cell_.has_formula && cell_.stored == "0" && cell_.type != "s";
    if (is_zero_formula && first_zero_formula_.empty() && row_ > open_request_.options.skip_rows)
      first_zero_formula_ = place();
    add(cell_text());
  }

  /// Libraries that cannot calculate store 0 for a formula, and leave the rest to whoever opens the workbook.
  void require_calculated() const {
    if (!awaits_calculation_ || first_zero_formula_.empty()) return;
    fail(
        "{}: the workbook is flagged for recalculation, so this formula's stored result may be a stand-in; open the "
        "workbook in a spreadsheet, recalculate it and save it",
        first_zero_formula_);
  }

  void require_room(uint64_t bytes) const {
    if (bytes > open_request_.resources.memory_limit + (64 << 20))
      fail("{}: the sheet is larger than the memory limit; save it as CSV", name_);
  }

  std::vector<Row> rows;
  size_t width = 0;

 private:
  struct Pending {
    std::string type;
    size_t style = 0;
    std::string stored;
    bool has_formula = false;
  };

  [[nodiscard]] std::string place() const { return format("{}, row {}, column {}", name_, row_, column_); }

  std::string cell_text() {
    if (cell_.type == "inlineStr") {
      const std::string text = rich_.take();
      return text.empty() ? cell_.stored : text;
    }
    if (cell_.stored.empty()) {
      if (cell_.has_formula && cell_.type != "str") {
        fail("{}: a formula has no stored result; open the workbook in a spreadsheet and save it", place());
      }
      return "";
    }
    if (cell_.type == "s") {
      const size_t index = xml_number(cell_.stored, SIZE_MAX);
      if (index >= workbook_.strings.size()) package_.fail_damaged("a cell's text is missing");
      return workbook_.strings[index];
    }
    if (cell_.type == "b") {
      const std::optional<bool> truth = xml_boolean(cell_.stored);
      if (truth) return *truth ? "true" : "false";
    }
    if (!cell_.type.empty() && cell_.type != "n") return cell_.stored;
    return workbook_.spell_number(cell_.stored, cell_.style, open_request_.options.locale.decimal);
  }

  void add(const std::string& text) {
    if (text.empty()) return;
    if (rows.empty() || rows.back().number != row_) rows.push_back({row_});
    Row& row = rows.back();
    if (column_ <= row.fields) package_.fail_damaged("a cell lies inside another");
    require_room(bytes_ += text.size() + column_ - row.fields);
    row.text.append(column_ - 1 - row.fields, ',');
    append_csv_field(row.text, text, ',');
    row.text += ',';
    row.fields = column_;
    width = std::max(width, column_);
  }

  const Package& package_;
  const Workbook& workbook_;
  const std::string& name_;
  const OpenRequest& open_request_;
  bool awaits_calculation_;
  std::string first_zero_formula_;
  size_t row_ = 0;
  size_t column_ = 0;
  Pending cell_;
  RichText rich_;
  uint64_t bytes_ = 0;
};

class XlsxSource : public Source, public MalformedCauses {
 public:
  XlsxSource(const File& file, OpenRequest open_request) {
    Package package(file);
    const Workbook workbook(package);
    const Workbook::Sheet& sheet = choose_sheet(workbook, file.name, open_request.options.sheet);
    SheetReader reader(package, workbook, file.name, open_request);
    const bool found =
        package.read(sheet.part, {[&](const XmlTag& tag) { reader.open(tag); },
                                  [&](std::string_view name, std::string_view text) { reader.close(name, text); }});
    if (!found) package.fail_damaged("a sheet is missing");
    reader.require_calculated();
    std::erase_if(reader.rows,
                  [&](const SheetReader::Row& row) { return row.number <= open_request.options.skip_rows; });
    if (reader.rows.empty()) fail("{}: the sheet {} is empty", file.name, quote(sheet.name));
    const auto text = rewrite(reader, file.name, !open_request.options.has_header);
    open_request.options.format.reset();
    open_request.options.delimiter = ',';
    open_request.options.quote.reset();
    open_request.options.encoding.clear();
    open_request.options.skip_rows = 0;
    csv_ = open_sheet_text(text, open_request, first_row_ - 1);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return csv_->columns(); }
  [[nodiscard]] uint64_t size_hint() const override { return csv_->size_hint(); }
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
    return dynamic_cast<const MalformedCauses&>(*csv_).why_malformed(record);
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
  std::shared_ptr<File> rewrite(const SheetReader& reader, const std::string& name, bool headless) {
    first_row_ = reader.rows[0].number;
    reader.require_room((reader.rows.back().number - first_row_) * reader.width);
    Descriptor spool = Descriptor::temporary();
    std::string text;
    uint64_t size = 0;
    uint64_t line = 1;
    for (const SheetReader::Row& row : reader.rows) {
      const auto end_row = [&](size_t fields) {
        text.append(reader.width - fields, ',');
        if (headless) text.pop_back();
        text += '\n';
        lines_.push_back(line++);
      };
      while (first_row_ + lines_.size() < row.number) end_row(0);
      text += row.text;
      end_row(row.fields);
      line += count_line_ends(row.text);
      if (text.size() < (1 << 16) && &row != &reader.rows.back()) continue;
      spool.write(text);
      size += text.size();
      text.clear();
    }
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
