#include "table/row_hashes.h"

#include <numeric>

#include "base/hash.h"
#include "base/text.h"

namespace sluice {
namespace {

uint64_t seeded_hash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

template <typename Number>
uint64_t seeded_hash_of_number(Number number, uint64_t seed) {
  return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

}  // namespace

uint64_t hash_of_column_name(std::string_view name) { return seeded_hash(fold(name), 0); }

uint64_t hash_of_cell(uint64_t column_name, const Value& value) {
  if (value.missing()) return 0;
  if (!value.present()) return column_name;
  if (has_bytes(value.kind)) return seeded_hash(value.text(), column_name);
  if (value.kind == Kind::Float) return seeded_hash_of_number(value.real, column_name + 1);
  return seeded_hash_of_number(Int128{value.exact}, column_name + 2 + value.scale);
}

uint64_t hash_of_malformed(std::string_view record) {
  return seeded_hash(record.substr(0, record.find_last_not_of("\r\n") + 1), 1);
}

ScanRequest request_for_whole_rows(const Table& table, const Resources& resources) {
  ScanRequest request{.columns = std::vector<size_t>(table.columns().size()), .raw = true, .resources = resources};
  std::iota(request.columns.begin(), request.columns.end(), 0);
  return request;
}

RowHasher::RowHasher(const Table& table, const std::vector<bool>& left_out) : table_(table) {
  for (size_t column = 0; column < table.columns().size(); ++column) {
    const bool is_left_out = !left_out.empty() && left_out[column];
    if (is_left_out) takes_malformed_ = false;
    if (!is_left_out && !table.columns()[column].child)
      columns_.emplace_back(column, hash_of_column_name(table.columns()[column].name));
  }
}

void RowHasher::hash(size_t part, const Batch& batch, std::vector<uint64_t>& hashes) const {
  hashes.assign(batch.size, 0);
  for (const auto& [column, name] : columns_) {
    if (!table_.stored_position(part, column)) continue;
    const Vector& cells = batch.columns[column];
    for (size_t row = 0; row < batch.size; ++row) hashes[row] += hash_of_cell(name, cells.at(row));
  }
  if (batch.malformed == nullptr || batch.raw == nullptr || !takes_malformed_) return;
  for (size_t row = 0; row < batch.size; ++row) {
    if (batch.malformed[row] != 0) hashes[row] = hash_of_malformed(batch.raw[row]);
  }
}

}  // namespace sluice
