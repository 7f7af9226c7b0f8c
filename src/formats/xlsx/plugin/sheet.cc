// A sheet is `row` elements of `c` elements, each with its place in `r`. A cell has a type `t` and a style `s`, and
// holds its stored value in `v`, perhaps after a formula in `f`.
#include "formats/xlsx/plugin/sheet.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "formats/csv/write.h"

namespace sluice {
namespace {

// Excel's own limits.
constexpr size_t kMaxSheetRows = 1 << 20;
constexpr size_t kMaxSheetColumns = 1 << 14;

// The types of a cell.
constexpr std::string_view kBoolean = "b";
constexpr std::string_view kNumber = "n";
constexpr std::string_view kSharedString = "s";
constexpr std::string_view kFormulaString = "str";
constexpr std::string_view kInlineString = "inlineStr";

/// Counted from 1, in a reference such as `AB12`. Empty if it has no letters.
std::optional<size_t> column_of(std::string_view reference) {
  size_t column = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter >= 'A' && letter <= 'Z') column = column * 26 + (letter - 'A' + 1);
  }
  if (column == 0) return std::nullopt;
  return column;
}

class SheetReader {
 public:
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
      start_row(tag);
    } else if (tag.name == "c") {
      start_cell(tag);
    } else if (tag.name == "sheetCalcPr" && xml_boolean(tag.attribute("fullCalcOnLoad")).value_or(false)) {
      awaits_calculation_ = true;
    }
  }

  void close(std::string_view name, std::string_view text) {
    rich_.close(name, text);
    if (name == "v") cell_.stored = text;
    if (name == "f") cell_.has_formula = true;
    if (name != "c") return;
    const bool is_zero_formula = cell_.has_formula && cell_.stored == "0" && cell_.type != kSharedString;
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

  SheetRows take() { return std::move(sheet_); }

 private:
  struct OpenCell {
    std::string type;
    size_t style = 0;
    std::string stored;
    bool has_formula = false;
  };

  [[nodiscard]] std::string place() const { return format("{}, row {}, column {}", name_, row_, column_); }

  void start_row(const XmlTag& tag) {
    const size_t number = xml_number(tag.attribute("r"), row_ + 1);
    if (number <= row_ || number > kMaxSheetRows) package_.fail_damaged("its rows are out of order or out of range");
    row_ = number;
    column_ = 0;
  }

  void start_cell(const XmlTag& tag) {
    const size_t column = column_of(tag.attribute("r")).value_or(column_ + 1);
    if (column <= column_ || column > kMaxSheetColumns || row_ == 0)
      package_.fail_damaged("its cells are out of order or out of range");
    column_ = column;
    cell_ = {std::string(tag.attribute("t")), xml_number(tag.attribute("s"), 0)};
  }

  std::string cell_text() {
    if (cell_.type == kInlineString) {
      const std::string text = rich_.take();
      return text.empty() ? cell_.stored : text;
    }
    if (!cell_.stored.empty()) return stored_text();
    if (cell_.has_formula && cell_.type != kFormulaString)
      fail("{}: a formula has no stored result; open the workbook in a spreadsheet and save it", place());
    return "";
  }

  [[nodiscard]] std::string stored_text() const {
    if (cell_.type.empty() || cell_.type == kNumber)
      return workbook_.spell_number(cell_.stored, cell_.style, open_request_.options.locale.decimal);
    if (cell_.type == kSharedString) {
      const size_t index = xml_number(cell_.stored, SIZE_MAX);
      if (index >= workbook_.strings.size()) package_.fail_damaged("a cell's text is missing");
      return workbook_.strings[index];
    }
    if (cell_.type == kBoolean) {
      const std::optional<bool> truth = xml_boolean(cell_.stored);
      if (truth.has_value()) return *truth ? "true" : "false";
    }
    return cell_.stored;
  }

  void add(const std::string& text) {
    if (text.empty()) return;
    if (sheet_.rows.empty() || sheet_.rows.back().number != row_) sheet_.rows.push_back({row_});
    SheetRows::Row& row = sheet_.rows.back();
    if (column_ <= row.fields) package_.fail_damaged("a cell lies inside another");
    const size_t blanks_before = column_ - 1 - row.fields;
    bytes_ += blanks_before + text.size() + 1;
    require_room_for_sheet(bytes_, name_, open_request_.resources);
    row.text.append(blanks_before, ',');
    append_csv_field(row.text, text, ',');
    row.text += ',';
    row.fields = column_;
    sheet_.width = std::max(sheet_.width, column_);
  }

  const Package& package_;
  const Workbook& workbook_;
  const std::string& name_;
  const OpenRequest& open_request_;
  bool awaits_calculation_;
  std::string first_zero_formula_;
  size_t row_ = 0;
  size_t column_ = 0;
  OpenCell cell_;
  RichText rich_;
  SheetRows sheet_;
  uint64_t bytes_ = 0;
};

}  // namespace

SheetRows read_sheet(Package& package, const Workbook& workbook, const std::string& part, const std::string& name,
                     const OpenRequest& open_request) {
  SheetReader reader(package, workbook, name, open_request);
  const auto open = [&](const XmlTag& tag) { reader.open(tag); };
  const auto close = [&](std::string_view element, std::string_view text) { reader.close(element, text); };
  const bool found = package.read(part, {open, close});
  if (!found) package.fail_damaged("a sheet is missing");
  reader.require_calculated();
  SheetRows sheet = reader.take();
  std::erase_if(sheet.rows, [&](const SheetRows::Row& row) { return row.number <= open_request.options.skip_rows; });
  return sheet;
}

void require_room_for_sheet(uint64_t bytes, const std::string& name, const Resources& resources) {
  constexpr uint64_t kAllowance = 64 << 20;
  if (bytes > resources.memory_limit + kAllowance)
    fail("{}: the sheet is larger than the memory limit; save it as CSV", name);
}

}  // namespace sluice
