#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "exec/query/duckdb_api.h"
#include "exec/query/fed_table.h"

namespace sluice {

/// One scan of a table for DuckDB, which asks for rows where Sluice's readers hand them on. So the scan has threads of
/// its own, which stay a few chunks ahead. With one thread, the chunks are in the table's order.
class TableFeed {
 public:
  /// Its chunks have those of the table's columns. An empty one stands for a boolean that means nothing. The table and
  /// the resources, which have no Resources::on_progress, must outlive it.
  TableFeed(const FedTable& table, std::vector<std::optional<size_t>> columns, const Resources& resources);
  TableFeed(const TableFeed&) = delete;
  ~TableFeed();

  /// Gives `chunk` the next rows, or leaves it empty at the end. Any thread may call it. Throws what the scan threw.
  void fill(duck::Handle chunk);

 private:
  struct Abandoned {};

  void scan();
  [[nodiscard]] duck::Object chunk_of(Evaluator& batch, std::span<const uint32_t> rows);
  /// Throws Abandoned if no more are wanted.
  void push(duck::Object chunk);
  duck::Object pop();

  const FedTable& table_;
  std::vector<std::optional<size_t>> columns_;
  const Resources& resources_;
  std::vector<duck::Object> types_;
  std::vector<duck::Handle> type_handles_;
  size_t most_waiting_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_chunks_;
  std::deque<duck::Object> waiting_;
  bool has_ended_ = false;
  bool is_abandoned_ = false;
  std::exception_ptr failure_;
  /// It starts when the first rows are asked for.
  std::jthread scanner_;
};

}  // namespace sluice
