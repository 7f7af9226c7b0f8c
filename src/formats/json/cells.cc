#include "formats/json/cells.h"

#include <algorithm>
#include <utility>

namespace sluice {
namespace {

constexpr size_t kMostDenseColumns = 256;

Vector vector_of(const Value* cells) { return {{Kind::Any}, Layout::Values, cells}; }

}  // namespace

JsonCells::JsonCells(const std::vector<const KeyPath*>& columns, JsonField& root, JsonObjectReader& reader)
    : sparse_(columns.size() > kMostDenseColumns), stores_(columns.size()) {
  for (const KeyPath* keys : columns) {
    JsonField* field = &root;
    for (const std::string& key : *keys) field = &field->add(key);
    field->wanted = true;
    field->column = fields_.size();
    fields_.push_back(field);
  }
  if (sparse_) reader.met = &met_;
}

void JsonCells::start(size_t rows, std::vector<Vector>& columns) {
  columns.clear();
  if (!sparse_) {
    for (Buffer<Value>& store : stores_) columns.push_back(vector_of(store.room(rows)));
    return;
  }
  missing_.resize(rows);
  columns.resize(fields_.size(), vector_of(missing_.data()));
  cells_.assign(fields_.size(), nullptr);
  stores_used_ = 0;
}

void JsonCells::take(size_t row, std::vector<Vector>& columns) {
  if (sparse_) return take_sparse(row, columns);
  for (size_t i = 0; i < fields_.size(); ++i) stores_[i][row] = std::exchange(fields_[i]->value, {});
}

void JsonCells::take_sparse(size_t row, std::vector<Vector>& columns) {
  for (JsonField* field : met_) {
    if (!field->wanted) continue;
    Value*& cells = cells_[field->column];
    if (cells == nullptr) {
      cells = stores_[stores_used_].room(missing_.size());
      ++stores_used_;
      std::ranges::copy(missing_, cells);
      columns[field->column] = vector_of(cells);
    }
    cells[row] = std::exchange(field->value, {});
  }
  met_.clear();
}

void JsonCells::forget() {
  for (JsonField* field : sparse_ ? met_ : fields_) field->value = {};
  met_.clear();
}

}  // namespace sluice
