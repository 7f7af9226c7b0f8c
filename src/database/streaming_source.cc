#include "database/streaming_source.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "source/formats.h"
#include "source/names.h"

namespace sluice {

/// Gives the spool's vectors the types that they had in the database.
class StreamingSource::ConvertingScan : public Scan {
 public:
  ConvertingScan(const StreamingSource& source, std::vector<size_t> columns, std::unique_ptr<Scan> spooled)
      : source_(source), columns_(std::move(columns)), spooled_(std::move(spooled)) {}

  std::unique_ptr<Reader> reader() override { return std::make_unique<ConvertingReader>(*this); }
  void finish() override { spooled_->finish(); }

 private:
  class ConvertingReader : public Reader {
   public:
    explicit ConvertingReader(ConvertingScan& scan)
        : scan_(scan), spooled_(scan.spooled_->reader()), values_(scan.columns_.size()) {}

    bool next(Batch& batch) override {
      if (!spooled_->next(batch)) return false;
      for (size_t c = 0; c < values_.size(); ++c) {
        const Type& type = scan_.source_.columns()[scan_.columns_[c]].type;
        Vector& vector = batch.columns[c];
        if (vector.type.kind != Kind::Text || type.kind == Kind::Text) continue;
        Value* values = values_[c].room(batch.size);
        for (size_t i = 0; i < batch.size; ++i) values[i] = scan_.source_.after_transfer(vector.at(i), type);
        vector = {type, Layout::Values, values};
      }
      return true;
    }

   private:
    ConvertingScan& scan_;
    std::unique_ptr<Reader> spooled_;
    std::vector<Buffer<Value>> values_;
  };

  const StreamingSource& source_;
  std::vector<size_t> columns_;
  std::unique_ptr<Scan> spooled_;
};

StreamingSource::StreamingSource(std::shared_ptr<Connection> connection, Relation relation, const Opening& opening)
    : SqlSource(std::move(connection), std::move(relation)) {
  fetched_.resize(opening.every_column ? columns().size() : 0);
  std::iota(fetched_.begin(), fetched_.end(), 0);
  for (const std::string& field : opening.other_fields)
    std::ranges::copy(matching_columns(columns(), field), std::back_inserter(fetched_));
}

std::unique_ptr<Scan> StreamingSource::scan(const ScanRequest& request) {
  if (!spool_) {
    fetched_.insert(fetched_.end(), request.columns.begin(), request.columns.end());
    std::ranges::sort(fetched_);
    fetched_.erase(std::ranges::unique(fetched_).begin(), fetched_.end());
    std::vector<std::string> items;
    for (const size_t column : fetched_)
      items.push_back(format("{} AS c{}", for_transfer(relation_.access[column].sql, columns()[column].type), column));
    ArrowStream rows = connection_->query(
        format("SELECT {} FROM {} {}", items.empty() ? "1 AS c" : join(items, ", "), relation_.from, kAlias),
        request.resources);
    spool_ = formats().spool_stream(rows.get(), request.resources);
    for (size_t i = 0; i < spool_->columns().size(); ++i) {
      if (!spool_->columns()[i].child) positions_.push_back(i);
    }
  }
  ScanRequest spooled = request;
  for (size_t& column : spooled.columns) column = positions_.at(std::ranges::find(fetched_, column) - fetched_.begin());
  return std::make_unique<ConvertingScan>(*this, request.columns, spool_->scan(spooled));
}

std::vector<Record> StreamingSource::fetch(std::span<const uint64_t> rows, const Resources& resources) {
  std::vector<Record> records;
  for (const Record& stored : spool_->fetch(rows, resources)) {
    Record& record = records.emplace_back();
    for (size_t i = 0; i < fetched_.size(); ++i) {
      const Column& column = columns()[fetched_[i]];
      record.add(column.name, after_transfer(stored.fields[positions_[i]].value, column.type), column.child);
    }
  }
  return records;
}

}  // namespace sluice
