#include "formats/row_writer.h"

#include "base/text.h"
#include "formats/csv/write.h"
#include "formats/formats.h"
#include "store/locate.h"
#include "store/text_sink.h"

namespace sluice {
namespace {

class TextWriter : public RowWriter {
 public:
  explicit TextWriter(std::unique_ptr<TextSink> sink) : sink_(std::move(sink)) {}

  void write(std::string_view encoded) final { sink_->write(encoded); }
  void finish() final { sink_->finish(); }

 private:
  std::unique_ptr<TextSink> sink_;
};

class CsvWriter : public TextWriter {
 public:
  CsvWriter(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns, char delimiter)
      : TextWriter(std::move(sink)), delimiter_(delimiter) {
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
    if (value.kind == Kind::Cell || (value.kind == Kind::Text && is_utf8(value.text()))) {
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

class JsonLinesWriter : public TextWriter {
 public:
  JsonLinesWriter(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns) : TextWriter(std::move(sink)) {
    for (const Column& column : columns) keys_.push_back((keys_.empty() ? "{" : ",") + quote(column.name) + ":");
  }

  [[nodiscard]] std::string encode(std::span<const Vector> columns, std::span<const uint32_t> rows) const override {
    std::string lines;
    for (const uint32_t row : rows) {
      for (size_t i = 0; i < columns.size(); ++i) lines.append(keys_[i]).append(to_json(to_cell(columns[i].at(row))));
      lines += "}\n";
    }
    return lines;
  }

 private:
  std::vector<std::string> keys_;
};

bool names_tsv(const std::string& path) {
  const bool compressed = compression_by_name(path) != Compression::None;
  return lower(compressed ? path.substr(0, path.rfind('.')) : path).ends_with(".tsv");
}

}  // namespace

std::unique_ptr<RowWriter> row_writer(const std::string& path, const Descriptor& out,
                                      const std::vector<Column>& columns) {
  if (format_by_name(path) == FileFormat::Parquet) return formats().parquet_writer(out, columns);
  auto sink = text_sink(out, compression_by_name(path));
  if (format_by_name(path) == FileFormat::Json) return std::make_unique<JsonLinesWriter>(std::move(sink), columns);
  const char delimiter = names_tsv(path) ? '\t' : ',';
  return std::make_unique<CsvWriter>(std::move(sink), columns, delimiter);
}

}  // namespace sluice
