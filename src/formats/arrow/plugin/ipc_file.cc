#include "formats/arrow/plugin/ipc_file.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/byte_size.h>

#include <stdexcept>
#include <string_view>

#include "formats/arrow/plugin/arrow_io.h"

namespace sluice {
namespace {

constexpr std::string_view kFileMagic = "ARROW1";
constexpr std::string_view kEndOfStream("\xFF\xFF\xFF\xFF\0\0\0\0", 8);

bool has_at(arrow::io::RandomAccessFile& input, int64_t offset, std::string_view bytes) {
  return unwrap(input.ReadAt(offset, std::ssize(bytes), true))->ToString() == bytes;
}

}  // namespace

IpcFile::IpcFile(const File& file, const std::vector<int>& fields, uint64_t quota)
    : memory_(quota), pool_(memory_, file.size) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  options.memory_pool = &pool_;
  options.included_fields = fields;
  options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
  const auto input = arrow_input(file, &pool_);
  if (has_at(*input, 0, kFileMagic)) {
    batches_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(input, options));
    return;
  }
  stream_ = unwrap(arrow::ipc::RecordBatchStreamReader::Open(input, options));
  // Arrow reads a stream that stops between two batches as if it were whole.
  if (!has_at(*input, static_cast<int64_t>(file.size) - std::ssize(kEndOfStream), kEndOfStream))
    throw std::runtime_error("the stream has no end marker");
}

std::shared_ptr<arrow::Schema> IpcFile::schema() const { return stream_ ? stream_->schema() : batches_->schema(); }

uint64_t IpcFile::count_rows() {
  if (batches_) return unwrap(batches_->CountRows());
  uint64_t rows = 0;
  while (const auto batch = read(taken_)) rows += batch->num_rows();
  return rows;
}

uint64_t IpcFile::batch_bytes() {
  const auto first = read(0);
  return first ? arrow::util::TotalBufferSize(*first) : 0;
}

std::shared_ptr<arrow::RecordBatch> IpcFile::read(uint64_t index) {
  std::shared_ptr<arrow::RecordBatch> batch;
  if (is_stream()) {
    for (; taken_ <= index; ++taken_) batch = unwrap(stream_->Next());
  } else if (index < static_cast<uint64_t>(batches_->num_record_batches())) {
    batch = unwrap(batches_->ReadRecordBatch(static_cast<int>(index)));
  }
  // Arrow's own words for this may quote a value, which may be masked.
  if (batch && !batch->ValidateFull().ok()) throw std::runtime_error(format("batch {} is not valid", index + 1));
  return batch;
}

}  // namespace sluice
