#include "formats/json/row_writer.h"

#include "base/json_writer.h"
#include "formats/text/text_row_writer.h"

namespace sluice {
namespace {

class JsonLinesWriter : public TextRowWriter {
 public:
  JsonLinesWriter(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns) : TextRowWriter(std::move(sink)) {
    for (const Column& column : columns) names_.push_back(column.name);
  }

  [[nodiscard]] std::string encode(std::span<const Vector> columns, std::span<const uint32_t> rows) const override {
    JsonWriter lines;
    for (const uint32_t row : rows) {
      lines.begin_object();
      for (size_t i = 0; i < columns.size(); ++i) lines.key(names_[i]).cell(to_cell(columns[i].at(row)));
      lines.end_object().end_line();
    }
    return lines.take();
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<RowWriter> json_lines_writer(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns) {
  return std::make_unique<JsonLinesWriter>(std::move(sink), columns);
}

}  // namespace sluice
