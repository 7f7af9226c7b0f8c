#include "publish/in_order.h"

#include <utility>

#include "base/fail.h"

namespace sluice {

void InOrder::add(RowId first, size_t rows, std::string bytes) {
  std::unique_lock lock(mutex_);
  Piece& added = pieces_[first] = {first + rows, bytes.size(), "", file_size_};
  if (first == next_ || bytes.empty() || held_ + bytes.size() <= most_held_) {
    held_ += bytes.size();
    added.bytes = std::move(bytes);
  } else {
    if (!file_) file_.emplace(Descriptor::temporary());
    file_->write(bytes);
    file_size_ += bytes.size();
  }
  if (std::exchange(writing_, true)) return;
  while (auto due = pieces_.extract(next_)) {
    next_ = due.mapped().end;
    held_ -= due.mapped().bytes.size();
    lock.unlock();
    write(due.mapped());
    lock.lock();
  }
  writing_ = false;
}

void InOrder::finish() {
  // Where one file of a table ends is not known before now, so those after the first are all here.
  while (!pieces_.empty()) write(pieces_.extract(pieces_.begin()).mapped());
}

void InOrder::write(Piece& piece) const {
  if (piece.size == 0) return;
  if (piece.bytes.empty()) {
    piece.bytes.resize(piece.size);
    if (file_->read_at(piece.offset, piece.bytes.data(), piece.size) != piece.size)
      fail("a temporary file was cut short");
  }
  write_(piece.bytes);
}

}  // namespace sluice
