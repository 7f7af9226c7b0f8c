#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "base/os/descriptor.h"
#include "base/os/file_system.h"
#include "base/output_stream.h"

namespace sluice {

/// A file that is going to be synced. The disk is started early, so that the sync has little left to wait for.
class FileOutput final : public OutputStream {
 public:
  explicit FileOutput(Descriptor file) : file_(std::move(file)) {}

  void write(std::string_view bytes) override {
    file_.write(bytes);
    unsynced_ += bytes.size();
    if (unsynced_ < kMostUnsynced) return;
    os::file_system().start_sync(file_.fd());
    unsynced_ = 0;
  }

  [[nodiscard]] const Descriptor& file() const { return file_; }

 private:
  static constexpr size_t kMostUnsynced = size_t{16} << 20;

  Descriptor file_;
  size_t unsynced_ = 0;
};

}  // namespace sluice
