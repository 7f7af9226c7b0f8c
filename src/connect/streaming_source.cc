#include "connect/streaming_source.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "formats/formats.h"
#include "measure/grouping.h"
#include "table/names.h"

namespace sluice {
namespace {

/// The error for a measure that names a field below a list, where it would seem to be missing. Empty for any other.
std::string reach_into_list(const Plan& plan, const Measure& measure) {
  std::string error;
  const auto look_at = [&](const std::vector<ExprPtr>& roots, size_t table) {
    const Table* data = plan.tables[table].table;
    const SqlSource* source = data != nullptr ? data->sql() : nullptr;
    if (source == nullptr) return;
    for (const ExprPtr& root : roots) {
      walk(root, [&](const Expr& node) {
        if (node.op != Op::Column) return;
        const std::string& list = source->relation().access[node.column].list_above;
        if (list.empty()) return;
        error = format("{} holds a list, which {} cannot reach into", list, source->columns()[node.column].name);
      });
    }
  };
  look_at(measure.expressions(), measure.table);
  for (const OtherTable* other : measure.others()) look_at(other->expressions(), other->position);
  return error;
}

/// Whether it is a column that the measure uses only to tell rows apart.
bool is_bare_key(const Measure& measure, const ExprPtr& root) {
  if (root->op != Op::Column) return false;
  if (measure.is<Uniqueness>() && root == measure.as<Uniqueness>()->order_by) return false;
  if (!measure.keys().empty()) return true;
  if (!measure.grouping) return false;
  const bool is_operand = std::ranges::count(measure.grouping->parts(measure), root, &Measure::value) > 0;
  return !is_operand && std::ranges::count(measure.grouping->keys, root) > 0;
}

}  // namespace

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
        for (size_t i = 0; i < batch.size; ++i) values[i] = scan_.source_.restored(vector.at(i), scan_.columns_[c]);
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

StreamingSource::StreamingSource(std::shared_ptr<Connection> connection, Relation relation,
                                 const OpenRequest& open_request)
    : SqlSource(std::move(connection), std::move(relation)), computed_with_(columns().size()) {
  relation_.streams = true;
  if (open_request.every_column) {
    fetched_.resize(columns().size());
    std::iota(fetched_.begin(), fetched_.end(), 0);
  }
  const ColumnIndex index(columns());
  for (const std::string& field : open_request.other_fields)
    std::ranges::copy(index.matching(field), std::back_inserter(fetched_));
}

std::vector<size_t> StreamingSource::measure(const Plan& plan, size_t table, ScanMetrics& out,
                                             const Resources& resources) {
  const auto note_operands = [&](const Measure& measure) {
    if (measure.table != table) return;
    for_each_operand(measure, [&](const ExprPtr& operand, const Expr* /*user*/) {
      if (operand->op == Op::Column) computed_with_[operand->column] = true;
    });
  };
  for (const Measure& measure : plan.measures) {
    note_operands(measure);
    if (measure.grouping && measure.grouping->other) note_operands(measure.grouping->measure_of_other());
  }
  std::vector<size_t> taken = SqlSource::measure(plan, table, out, resources);
  for (size_t i = 0; i < plan.measures.size(); ++i) {
    const Measure& measure = plan.measures[i];
    if (!measure.reads(table)) continue;
    const std::string error = reach_into_list(plan, measure);
    if (error.empty()) continue;
    out.measures[i].error = error;
    if (std::ranges::count(taken, i) == 0) taken.push_back(i);
  }
  return taken;
}

void StreamingSource::for_each_operand(const Measure& measure,
                                       const std::function<void(const ExprPtr&, const Expr*)>& visit) {
  for (const ExprPtr& root : measure.expressions()) {
    if (!is_bare_key(measure, root)) visit(root, nullptr);
    walk(root, [&](const Expr& node) {
      for (const ExprPtr& arg : node.args) {
        const bool is_only_tested = node.op == Op::IsMissing && arg->op == Op::Column;
        if (!is_only_tested) visit(arg, &node);
      }
    });
  }
}

Value StreamingSource::restored(const Value& sent, size_t column) const {
  const Type& type = columns()[column].type;
  const Value value = after_transfer(sent, type);
  const bool is_too_long = is_number(type.kind) && value.kind == Kind::Text;
  return is_too_long && computed_with_[column] ? Value::unreadable(Fault::Overflow) : value;
}

StreamingSource::Spool StreamingSource::spool(const std::vector<size_t>& wanted, const Resources& resources) const {
  std::vector<std::string> items;
  for (const size_t column : wanted)
    items.push_back(for_transfer(relation_.access[column].sql, columns()[column].type));
  if (items.empty()) items.emplace_back("1");
  ArrowStream rows = select(items, format("{} {}", relation_.from, kAlias), resources);
  Spool spool{formats().spool_stream(rows.get(), resources)};
  for (size_t i = 0; i < spool.rows->columns().size(); ++i) {
    if (!spool.rows->columns()[i].child) spool.positions.push_back(i);
  }
  return spool;
}

std::unique_ptr<Scan> StreamingSource::scan(const ScanRequest& request) {
  if (!spool_.rows) {
    fetched_.insert(fetched_.end(), request.columns.begin(), request.columns.end());
    std::ranges::sort(fetched_);
    fetched_.erase(std::ranges::unique(fetched_).begin(), fetched_.end());
    spool_ = spool(fetched_, request.resources);
  }
  ScanRequest spooled = request;
  for (size_t& column : spooled.columns) {
    const size_t among_fetched = std::ranges::find(fetched_, column) - fetched_.begin();
    column = spool_.positions.at(among_fetched);
  }
  return std::make_unique<ConvertingScan>(*this, request.columns, spool_.rows->scan(spooled));
}

std::vector<Record> StreamingSource::fetch(std::span<const uint64_t> rows, const Resources& resources) {
  std::vector<Record> records;
  for (const Record& stored : spool_.rows->fetch(rows, resources)) {
    Record& record = records.emplace_back();
    for (size_t i = 0; i < fetched_.size(); ++i) {
      const Column& column = columns()[fetched_[i]];
      record.add(column.name, restored(stored.fields[spool_.positions[i]].value, fetched_[i]), column.child);
    }
  }
  return records;
}

}  // namespace sluice
