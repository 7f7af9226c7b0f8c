#include "formats/arrow/plugin/ipc_file.h"

#include <arrow/buffer.h>
#include <arrow/util/byte_size.h>

#include "formats/arrow/plugin/arrow_io.h"

namespace sluice {

IpcFile::IpcFile(const File& file, const std::vector<int>& fields, uint64_t quota)
    : memory_(quota), pool_(memory_, file.size) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  options.memory_pool = &pool_;
  options.included_fields = fields;
  options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
  const auto input = arrow_input(file, &pool_);
  if (unwrap(input->ReadAt(0, 6, true))->ToString() == "ARROW1") {
    batches_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(input, options));
    return;
  }
  stream_ = unwrap(arrow::ipc::RecordBatchStreamReader::Open(input, options));
  // Arrow reads a stream that stops between two batches as if it were whole.
  if (unwrap(input->ReadAt(static_cast<int64_t>(file.size) - 8, 8, true))->ToString() !=
      std::string("\xFF\xFF\xFF\xFF\0\0\0\0", 8)) {
    throw std::runtime_error("the stream has no end marker");
  }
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
  if (batches_ && index < static_cast<uint64_t>(batches_->num_record_batches()))
    batch = unwrap(batches_->ReadRecordBatch(static_cast<int>(index)));
  for (; stream_ && taken_ <= index; ++taken_) batch = unwrap(stream_->Next());
  // Arrow's own words for this may quote a value, which may be masked.
  if (batch && !batch->ValidateFull().ok()) throw std::runtime_error(format("batch {} is not valid", index + 1));
  return batch;
}

}  // namespace sluice
