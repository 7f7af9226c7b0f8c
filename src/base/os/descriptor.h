#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace sluice {

/// An open file. Failures throw Error, naming the file as `name`.
class Descriptor {
 public:
  /// Opens `path` with the flags of open(2).
  Descriptor(const std::string& path, int flags, std::string name);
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

  /// Takes over `fd`.
  Descriptor(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}

 private:
  int fd_;
  std::string name_;
};

/// The whole of a small file. One larger than `limit` is refused.
std::string read_small_file(const std::string& path, size_t limit);

}  // namespace sluice
