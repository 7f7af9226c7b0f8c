#include "formats/text/window.h"

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "formats/text/lines.h"

namespace sluice {

void Window::load(uint64_t offset, size_t size) {
  offset_ = offset;
  size_ = 0;
  end_.reset();
  // The kernel copies fastest between equal places in a cache line. On some processors, others take three times as
  // long.
  constexpr size_t kLine = 64;
  const char* memory = buffer_.room(kLine + size + kPadding + 1);
  lead_ = (offset - reinterpret_cast<uintptr_t>(memory)) % kLine;
  read(size);
}

void Window::grow() { read(size_ + std::min(size_, kMaxRecordBytes / 4)); }

void Window::read(size_t size) {
  char* text = buffer_.room(lead_ + size + kPadding + 1, lead_ + size_) + lead_;
  size_ += bytes_.read_at(offset_ + size_, text + size_, size - size_);
  if (size_ < size) {
    end_ = offset_ + size_;
    if (size_ > 0 && !is_line_end(text[size_ - 1])) {
      text[size_] = '\n';
      ++size_;
    }
  }
  std::memset(text + size_, 0, kPadding);
}

std::string_view Window::from(uint64_t offset) const {
  return std::string_view(buffer_.data() + lead_, size_).substr(std::min<uint64_t>(offset - offset_, size_));
}

}  // namespace sluice
