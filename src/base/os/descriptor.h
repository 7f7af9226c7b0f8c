#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/output_stream.h"

namespace sluice {

/// An open file. Failures throw Error, naming the file as `name`.
class Descriptor {
 public:
  /// Opens `path` with the flags of open(2).
  Descriptor(const std::string& path, int flags, std::string name);
  /// Takes over `fd`.
  Descriptor(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}
  /// A file in $TMPDIR that only this user can read and that has no name, so nothing is left however the process ends.
  static Descriptor temporary();

  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)), name_(std::move(other.name_)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  /// Reads `size` bytes, or fewer only at the end of the file. Any thread may call it.
  size_t read_at(uint64_t offset, char* out, size_t size) const;
  /// Reads what a file or pipe has next, up to `size` bytes; 0 at its end.
  size_t read(char* out, size_t size) const;
  void write(std::string_view bytes) const;

  [[nodiscard]] int fd() const { return fd_; }

 private:
  int fd_;
  std::string name_;
};

/// Appends to a file, which must outlive it.
class DescriptorOutput final : public OutputStream {
 public:
  explicit DescriptorOutput(const Descriptor& file) : file_(file) {}

  void write(std::string_view bytes) override {
    file_.write(bytes);
    written_ += bytes.size();
  }
  [[nodiscard]] uint64_t written() const { return written_; }

 private:
  const Descriptor& file_;
  uint64_t written_ = 0;
};

/// The whole of a small file. One larger than `limit` is refused.
std::string read_small_file(const std::string& path, size_t limit);

}  // namespace sluice
