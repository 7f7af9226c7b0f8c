// Where a source's bytes come from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace sluice {

/// An open file. Any thread may call it.
class Bytes {
 public:
  virtual ~Bytes() = default;
  /// Reads `size` bytes, or fewer only at the end.
  virtual size_t read_at(uint64_t offset, char* out, size_t size) = 0;
  /// Promises that nothing before `offset` will be read again, so that decoded text need not be kept.
  virtual void release_before(uint64_t /*offset*/) {}
};

/// A local file, an object in a bucket, or a stream that has been spooled.
class File {
 public:
  virtual ~File() = default;
  /// The bytes as stored. A read throws Error if the file has become shorter than `size`.
  [[nodiscard]] virtual std::unique_ptr<Bytes> open() const = 0;
  /// Throws Error if the file is no longer the one that was found.
  virtual void require_unchanged() const = 0;

  /// The path or URL. It may hold masked values, so it is never shown.
  std::string path;
  /// What messages and reports call it.
  std::string name;
  /// Its path below the folder or glob that named it, or else its last component.
  std::string relative;
  uint64_t size = 0;
  /// Differs once the file has been written or replaced. It comes from the listing, so no byte is read for it. Empty
  /// for a stream, which cannot be found a second time.
  std::string fingerprint;
  /// For a copy in which corrected rows stand in for others: the file as it was found.
  std::shared_ptr<const File> original;
};

/// A local file. A pipe, or `-` for standard input, is first copied to a temporary file.
std::shared_ptr<File> local_file(const std::string& path, const std::string& name);

class Descriptor;
/// A temporary file, into which `size` bytes have been written.
std::shared_ptr<File> spooled_file(Descriptor spool, uint64_t size, const std::string& name);

enum class Compression { None, Gzip, Zstd };

/// What the end of a file's name says.
Compression compression_by_name(std::string_view path);
/// The name less that end.
std::string_view without_compression(std::string_view path);
/// What the file's first bytes say.
Compression compression_of(Bytes& stored);

/// The file's text in UTF-8: decompressed, and converted from `encoding` unless that is empty. It is not validated.
std::unique_ptr<Bytes> open_text(const File& file, const std::string& encoding);

/// The error for bytes that are not UTF-8.
[[noreturn]] void fail_not_utf8(const File& file, uint64_t line);
/// The error for a record past kMaxRecordBytes.
[[noreturn]] void fail_record_too_long(const File& file, uint64_t line);

}  // namespace sluice
