#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/os/descriptor.h"
#include "table/row_id.h"

namespace sluice {

/// Passes on what threads made of their batches, in the order of the rows. No thread ever waits for its turn: a piece
/// that comes early is held, and past `most_held` bytes goes to a temporary file.
class InOrder {
 public:
  InOrder(RowId first, uint64_t most_held, std::function<void(std::string_view)> write)
      : next_(first), most_held_(most_held), write_(std::move(write)) {}

  /// For each batch, even if `bytes` is empty. Any thread may call it.
  void add(RowId first, size_t rows, std::string bytes);
  /// After the last add().
  void finish();

 private:
  struct Piece {
    RowId end = 0;
    size_t size = 0;
    std::string bytes;
    /// Set if the bytes are in the temporary file instead.
    std::optional<uint64_t> offset_in_file;
  };

  Piece keep(RowId first, size_t rows, std::string bytes);
  Piece take(RowId first);
  void write(Piece& piece) const;

  std::mutex mutex_;
  std::map<RowId, Piece> pieces_;
  RowId next_;
  /// Whether some thread is passing pieces on, and will see to any that become due.
  bool is_writing_ = false;
  uint64_t held_ = 0;
  uint64_t most_held_;
  std::optional<Descriptor> file_;
  uint64_t file_size_ = 0;
  std::function<void(std::string_view)> write_;
};

}  // namespace sluice
