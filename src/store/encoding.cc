#include "store/encoding.h"

#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "store/text_sink.h"

namespace sluice {
namespace {

constexpr size_t kEncodingBlock = size_t{16} << 10;

/// Throws Error unless it is given the bytes of a file.
class Comparison : public TextSink {
 public:
  explicit Comparison(const File& file) : bytes_(open_text(file, "")) {}

  void write(std::string_view text) override {
    const std::string expected = next(text.size());
    if (expected != text) fail("the bytes differ");
  }
  void finish() override {
    const std::string beyond = next(1);
    if (!beyond.empty()) fail("the bytes differ");
  }

 private:
  std::string next(size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(bytes_->read_at(offset_, bytes.data(), size));
    offset_ += bytes.size();
    bytes_->release_before(offset_);
    return bytes;
  }

  std::unique_ptr<Bytes> bytes_;
  uint64_t offset_ = 0;
};

/// Whether the file's text gives its bytes again, up to about `limit` bytes of it.
bool comes_back(const File& file, const std::string& stated, const ExactEncoding& exact, uint64_t limit,
                const Resources& resources) {
  Heartbeat heartbeat(resources, file.name);
  try {
    const auto text = open_text(file, stated);
    const auto sink = encoding_sink(std::make_unique<Comparison>(file), exact.name);
    sink->write(exact.mark);
    std::string block(kEncodingBlock, '\0');
    for (uint64_t offset = 0; offset < limit;) {
      const std::string_view got(block.data(), text->read_at(offset, block.data(), kEncodingBlock));
      const size_t whole = utf8_prefix(got);
      if (whole == 0) {
        sink->finish();
        break;
      }
      sink->write(got.substr(0, whole));
      offset += whole;
      text->release_before(offset);
      heartbeat.beat(0);
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

ExactEncoding ExactEncoding::of(const File& file, const std::string& stated, const Resources& resources) {
  if (stated.empty()) return {};
  std::vector<ExactEncoding> candidates = {{stated}};
  for (const char* name : {"utf-16le", "utf-16be", "utf-32le", "utf-32be"})
    candidates.insert(candidates.end(), {{name, "\xEF\xBB\xBF"}, {name, ""}});
  for (const ExactEncoding& candidate : candidates) {
    if (comes_back(file, stated, candidate, 1, resources)) return candidate;
  }
  return {stated};
}

bool survives_encoding(const File& file, const std::string& stated, const Resources& resources) {
  return stated.empty() || comes_back(file, stated, ExactEncoding::of(file, stated, resources), UINT64_MAX, resources);
}

}  // namespace sluice
