#include "exec/query/table_feed.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "exec/query/vector_writer.h"

namespace sluice {
namespace {

using duck::api;

size_t chunks_that_may_wait(size_t columns, const Resources& resources) {
  constexpr uint64_t kBytesPerVector = 128 << 10;
  return std::clamp<uint64_t>(resources.memory_limit / 4 / kBytesPerVector / std::max<size_t>(columns, 1), 2, 64);
}

}  // namespace

TableFeed::TableFeed(const FedTable& table, std::vector<std::optional<size_t>> columns, const Resources& resources)
    : table_(table),
      columns_(std::move(columns)),
      resources_(resources),
      most_waiting_(chunks_that_may_wait(columns_.size(), resources)) {
  for (const std::optional<size_t>& column : columns_) {
    types_.push_back(logical_type_of(column ? table.type_of(*column) : FedType{{Kind::Boolean}}));
    type_handles_.push_back(types_.back().get());
  }
}

TableFeed::~TableFeed() {
  const std::scoped_lock lock(mutex_);
  is_abandoned_ = true;
  has_room_.notify_all();
}

void TableFeed::fill(duck::Handle chunk) {
  const duck::Object next = pop();
  if (!next) return;
  for (size_t i = 0; i < columns_.size(); ++i)
    api().vector_reference_vector(api().data_chunk_get_vector(chunk, i), api().data_chunk_get_vector(next.get(), i));
  api().data_chunk_set_size(chunk, api().data_chunk_get_size(next.get()));
}

void TableFeed::scan() {
  std::exception_ptr failure;
  try {
    std::vector<ExprPtr> values;
    for (const std::optional<size_t>& column : columns_) {
      if (column) values.push_back(table_.value_of(*column));
    }
    const size_t most = api().vector_size();
    table_.scan(values, resources_, [&](unsigned /*worker*/, Evaluator& batch, std::span<const uint32_t> rows) {
      for (size_t at = 0; at < rows.size(); at += most)
        push(chunk_of(batch, rows.subspan(at, std::min(most, rows.size() - at))));
    });
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  has_ended_ = true;
  has_chunks_.notify_all();
}

duck::Object TableFeed::chunk_of(Evaluator& batch, std::span<const uint32_t> rows) {
  duck::Object chunk =
      duck::own(api().create_data_chunk(type_handles_.data(), type_handles_.size()), api().destroy_data_chunk);
  if (!chunk) throw std::bad_alloc();
  for (size_t i = 0; i < columns_.size(); ++i) {
    const duck::Handle vector = api().data_chunk_get_vector(chunk.get(), i);
    if (const std::optional<size_t> column = columns_[i]) {
      const Expr& value = *table_.value_of(*column);
      VectorWriter{table_.type_of(*column), *value.locale}.write(batch.values(value), rows, vector);
    } else {
      std::memset(api().vector_get_data(vector), 0, rows.size());
    }
  }
  api().data_chunk_set_size(chunk.get(), rows.size());
  return chunk;
}

void TableFeed::push(duck::Object chunk) {
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [this] { return is_abandoned_ || waiting_.size() < most_waiting_; });
  if (is_abandoned_) throw Abandoned{};
  waiting_.push_back(std::move(chunk));
  // Waking a thread for each chunk would cost more than most queries do with it.
  if (waiting_.size() * 4 >= most_waiting_) has_chunks_.notify_one();
}

duck::Object TableFeed::pop() {
  std::unique_lock lock(mutex_);
  if (!scanner_.joinable()) scanner_ = std::jthread([this] { scan(); });
  has_chunks_.wait(lock, [this] { return has_ended_ || !waiting_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  if (waiting_.empty()) return nullptr;
  duck::Object chunk = std::move(waiting_.front());
  waiting_.pop_front();
  if (waiting_.size() * 2 <= most_waiting_) has_room_.notify_all();
  return chunk;
}

}  // namespace sluice
