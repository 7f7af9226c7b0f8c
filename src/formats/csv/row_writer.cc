#include "formats/csv/row_writer.h"

#include "base/text.h"
#include "formats/csv/write.h"
#include "formats/text/text_row_writer.h"

namespace sluice {
namespace {

class CsvWriter : public TextRowWriter {
 public:
  CsvWriter(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns, char delimiter)
      : TextRowWriter(std::move(sink)), delimiter_(delimiter) {
    std::string header;
    for (const Column& column : columns) append(header, Value::of(Kind::Text, column.name));
    header.back() = '\n';
    write(header);
  }

  [[nodiscard]] std::string encode(std::span<const Vector> columns, std::span<const uint32_t> rows) const override {
    std::string lines;
    for (const uint32_t row : rows) {
      for (const Vector& column : columns) append(lines, column.at(row));
      lines.back() = '\n';
    }
    return lines;
  }

 private:
  void append(std::string& out, const Value& value) const {
    if (is_sound_text(value)) {
      append_report_field(out, value.text(), delimiter_);
    } else if (is_exact(value.kind)) {
      out += number_to_text(value);
    } else if (value.present()) {
      append_report_field(out, escape_bad_bytes(to_text(value)), delimiter_);
    }
    out += delimiter_;
  }

  char delimiter_;
};

}  // namespace

std::unique_ptr<RowWriter> csv_writer(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns,
                                      char delimiter) {
  return std::make_unique<CsvWriter>(std::move(sink), columns, delimiter);
}

}  // namespace sluice
