#include "formats/arrow/plugin/arrow_io.h"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/buffered.h>
#include <arrow/memory_pool.h>
#include <arrow/type.h>
#include <arrow/util/future.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "formats/split.h"

namespace sluice {
namespace {

/// Marks a status whose message is an Error's, and needs no context.
class Carried : public arrow::StatusDetail {
 public:
  [[nodiscard]] const char* type_id() const override { return "sluice::Error"; }
  [[nodiscard]] std::string ToString() const override { return ""; }
};

template <typename Work>
auto as_status(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const Error& error) {
    return carry(error);
  }
}

class Input : public arrow::io::RandomAccessFile {
 public:
  Input(const File& file, arrow::MemoryPool* pool)
      : bytes_(file.open()), size_(static_cast<int64_t>(file.size)), pool_(pool) {}

  using RandomAccessFile::ReadAsync;
  using RandomAccessFile::ReadAt;

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t count, void* out) override {
    if (position < 0 || count < 0) return arrow::Status::IOError("an offset is out of range");
    return as_status([&]() -> arrow::Result<int64_t> {
      return static_cast<int64_t>(bytes_->read_at(position, static_cast<char*>(out), count));
    });
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t count) override {
    if (position < 0 || count < 0) return arrow::Status::IOError("an offset is out of range");
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(std::min(count, size_ - std::min(position, size_)), pool_));
    ARROW_RETURN_NOT_OK(ReadAt(position, buffer->size(), buffer->mutable_data()));
    return buffer;
  }
  arrow::Result<int64_t> ReadAt(int64_t position, int64_t count, bool allow_short, void* out) override {
    if (!allow_short && passes_end(position, count)) return arrow::Status::IOError("the file ends too soon");
    return ReadAt(position, count, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t count, bool allow_short) override {
    if (!allow_short && passes_end(position, count)) return arrow::Status::IOError("the file ends too soon");
    return ReadAt(position, count);
  }
  /// On the calling thread, so that Arrow starts none of its own.
  arrow::Future<std::shared_ptr<arrow::Buffer>> ReadAsync(const arrow::io::IOContext&, int64_t position, int64_t count,
                                                          bool allow_short) override {
    return ReadAt(position, count, allow_short);
  }
  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    ARROW_ASSIGN_OR_RAISE(const int64_t got, ReadAt(position_, count, out));
    position_ += got;
    return got;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, count));
    position_ += buffer->size();
    return buffer;
  }
  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> GetSize() override { return size_; }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  [[nodiscard]] bool passes_end(int64_t position, int64_t count) const {
    return count > size_ - std::max<int64_t>(position, 0);
  }

  std::unique_ptr<Bytes> bytes_;
  int64_t size_;
  arrow::MemoryPool* pool_;
  int64_t position_ = 0;
};

class Output : public arrow::io::OutputStream {
 public:
  explicit Output(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  using OutputStream::Write;

  arrow::Status Write(const void* data, int64_t count) override {
    position_ += count;
    return as_status([&] {
      write_({static_cast<const char*>(data), static_cast<size_t>(count)});
      return arrow::Status::OK();
    });
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  std::function<void(std::string_view)> write_;
  int64_t position_ = 0;
};

std::shared_ptr<arrow::io::OutputStream> buffered_output(std::function<void(std::string_view)> write) {
  constexpr int64_t kBufferBytes = 1 << 16;
  const auto output = std::make_shared<Output>(std::move(write));
  return unwrap(arrow::io::BufferedOutputStream::Create(kBufferBytes, arrow::system_memory_pool(), output));
}

}  // namespace

void check(const arrow::Status& status) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (dynamic_cast<const Carried*>(status.detail().get()) != nullptr) throw Error(status.message());
  throw std::runtime_error(status.message());
}

arrow::Status carry(const Error& error) {
  return {arrow::StatusCode::IOError, error.what(), std::make_shared<Carried>()};
}

std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(const File& file, arrow::MemoryPool* pool) {
  return std::make_shared<Input>(file, pool);
}

std::shared_ptr<arrow::io::OutputStream> arrow_output(OutputStream& out) {
  return buffered_output([&out](std::string_view bytes) { out.write(bytes); });
}

std::shared_ptr<arrow::io::OutputStream> arrow_output(const Descriptor& out) {
  return buffered_output([&out](std::string_view bytes) { out.write(bytes); });
}

std::shared_ptr<arrow::Schema> with_added_columns(const arrow::Schema& schema, const AddedNames& added) {
  constexpr bool kNullable = false;
  arrow::FieldVector fields = schema.fields();
  fields.push_back(arrow::field(added.file, arrow::utf8(), kNullable));
  fields.push_back(arrow::field(added.row, arrow::int64(), kNullable));
  fields.push_back(arrow::field(added.failed_checks, arrow::utf8(), kNullable));
  return arrow::schema(fields, schema.metadata());
}

Owned<ArrowSchema> export_schema(const arrow::Schema& schema) {
  Owned<ArrowSchema> exported;
  check(arrow::ExportSchema(schema, exported.get()));
  return exported;
}

Owned<ArrowArray> export_batch(const arrow::RecordBatch& batch) {
  Owned<ArrowArray> exported;
  check(arrow::ExportRecordBatch(batch, exported.get()));
  return exported;
}

}  // namespace sluice
