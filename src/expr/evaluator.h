#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "expr/kernels.h"

namespace sluice {

/// Evaluates one table's bound expressions on one batch at a time, each node at most once. One for each thread.
class Evaluator {
 public:
  /// Starts on a batch. `columns` is indexed by Expr::column and must stay as it is until the next call.
  void start(const Vector* columns, size_t rows);

  /// A Truth for each row. It lasts until the next batch.
  const uint8_t* truths(const Expr& expr);
  /// A vector with no dictionary, whose states are complete. It lasts until the next batch.
  const Vector& values(const Expr& expr);

  /// For a Column node: how often each of its null words was met, in all batches so far.
  const std::vector<uint64_t>& word_counts(const Expr& column) { return node(column).word_counts; }

  /// How many results, in all batches so far, came from apply() because no kernel would give them.
  [[nodiscard]] uint64_t rows_applied() const;

 private:
  /// A predicate of one column, worked out once for each entry of the column's dictionary.
  struct DictionaryTruths {
    uint64_t id = 0;
    std::vector<uint8_t> entries;
    bool entries_agree = false;
    uint8_t if_missing = kUnknown;
    uint8_t if_unreadable = kUndecidable;

    void look_up(const Vector& stored, size_t rows, uint8_t* out) const;
  };

  /// The results of one expression. Each holds for the batch whose number stands beside it.
  struct Node {
    uint64_t truths_batch = 0;
    Buffer<uint8_t> truths;
    uint64_t values_batch = 0;
    VectorStore store;
    uint64_t as_written_batch = 0;
    VectorStore as_written;
    KernelMemory memory;
    std::vector<uint64_t> word_counts;
    DictionaryTruths dictionary;
  };

  /// A column in a batch that has no null words.
  struct PlainColumn {
    uint64_t batch = 0;
    Vector vector;
  };

  Node& node(const Expr& expr);
  void read_column(const Expr& column, Node& state);
  /// The Truths of a predicate if its one column held `items`. They last until the next call.
  const uint8_t* truths_of_items(const Expr& expr, const Vector& items, size_t count);
  void learn_dictionary(const Expr& expr, const Vector& stored, DictionaryTruths& known);
  bool truths_by_dictionary(const Expr& expr, Node& state, uint8_t* out);
  /// Whether its columns hold nothing like a null word in this batch, so that every reading gives the same.
  [[nodiscard]] bool met_no_words(const ExprPtr& evaluated) const;
  void connect_arguments(const Expr& connective, uint8_t* out);
  bool compare_by_kernel(const Expr& comparison, Node& state, uint8_t* out);
  bool truths_by_kernel(const Expr& expr, Node& state, uint8_t* out);
  bool values_by_kernel(const Expr& expr, Node& state);
  /// As values(), but each number keeps its own digits after the point, where a kernel would give 1.5 as 1.50 to match
  /// its neighbours.
  const Vector& values_as_written(const Expr& expr);
  /// Whether an operator's arguments come from values() or from values_as_written().
  enum class Numbers : uint8_t { AtAnyScale, AsWritten };
  void apply_into_texts(const Expr& expr, Numbers numbers, VectorStore& out);
  void apply_into_values(const Expr& expr, Numbers numbers, VectorStore& out);
  /// Calls `take(row, value)` with what apply() gives for each row.
  template <typename Take>
  void row_by_row(const Expr& expr, Numbers numbers, Take take);

  const Vector* columns_ = nullptr;
  size_t rows_ = 0;
  uint64_t batch_ = 0;
  uint64_t rows_applied_ = 0;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<PlainColumn> plain_columns_;
  Arena arena_;
  std::unique_ptr<Evaluator> for_entries_;
  std::vector<Vector> entry_columns_;
};

}  // namespace sluice
