#include "publish/in_order.h"

#include <utility>

#include "base/fail.h"

namespace sluice {

void InOrder::add(RowId first, size_t rows, std::string bytes) {
  std::unique_lock lock(mutex_);
  pieces_[first] = keep(first, rows, std::move(bytes));
  if (is_writing_) return;
  is_writing_ = true;
  while (pieces_.contains(next_)) {
    Piece due = take(next_);
    next_ = due.end;
    held_ -= due.bytes.size();
    lock.unlock();
    write(due);
    lock.lock();
  }
  is_writing_ = false;
}

void InOrder::finish() {
  // Where one file of a table ends is not known before now, so those after the first are all here.
  while (!pieces_.empty()) {
    Piece piece = take(pieces_.begin()->first);
    write(piece);
  }
}

InOrder::Piece InOrder::keep(RowId first, size_t rows, std::string bytes) {
  Piece piece{.end = first + rows, .size = bytes.size()};
  const bool stays_in_memory = first == next_ || bytes.empty() || held_ + bytes.size() <= most_held_;
  if (stays_in_memory) {
    held_ += bytes.size();
    piece.bytes = std::move(bytes);
    return piece;
  }
  if (!file_) file_.emplace(Descriptor::temporary());
  file_->write(bytes);
  piece.offset_in_file = file_size_;
  file_size_ += bytes.size();
  return piece;
}

InOrder::Piece InOrder::take(RowId first) { return std::move(pieces_.extract(first).mapped()); }

void InOrder::write(Piece& piece) const {
  if (piece.size == 0) return;
  if (piece.offset_in_file) {
    piece.bytes.resize(piece.size);
    const size_t got = file_->read_at(*piece.offset_in_file, piece.bytes.data(), piece.size);
    if (got != piece.size) fail("a temporary file was cut short");
  }
  write_(piece.bytes);
}

}  // namespace sluice
