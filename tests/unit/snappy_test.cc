// Our Snappy decoder against Arrow's codec.
#include "formats/parquet/snappy.h"

#include <arrow/util/compression.h>
#include <gtest/gtest.h>

#include <random>

namespace sluice {
namespace {

class Snappy : public testing::Test {
 protected:
  std::string random_text() {
    std::string text;
    for (size_t pieces = random_() % 400; pieces > 0; --pieces) {
      const size_t size = 1 + random_() % (random_() % 8 == 0 ? 300 : 12);
      const size_t distance = text.empty() || random_() % 2 == 0
                                  ? 0
                                  : 1 + random_() % std::min<size_t>(text.size(), random_() % 2 == 0 ? 20 : 9000);
      for (size_t i = 0; i < size; ++i)
        text += distance > 0 ? text[text.size() - distance] : static_cast<char>(random_());
    }
    return text;
  }

  std::string compress(const std::string& text) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    std::string block(codec_->MaxCompressedLen(std::ssize(text), bytes), 0);
    block.resize(
        *codec_->Compress(std::ssize(text), bytes, std::ssize(block), reinterpret_cast<uint8_t*>(block.data())));
    return block;
  }

  static std::optional<std::string> decompress(const std::string& block, size_t wanted = SIZE_MAX) {
    const auto size = snappy_size(block);
    std::string text(size.value_or(0) + kSnappySlack, 0);
    if (!size || !snappy_decompress(block, wanted, text.data())) return std::nullopt;
    return text.substr(0, std::min(*size, wanted));
  }

  std::mt19937 random_{4};
  std::unique_ptr<arrow::util::Codec> codec_ = *arrow::util::Codec::Create(arrow::Compression::SNAPPY);
};

TEST_F(Snappy, GivesBackWhatWasCompressed) {
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random_text();
    const size_t wanted = random_() % (text.size() + 1);
    ASSERT_EQ(decompress(compress(text)), text);
    ASSERT_EQ(decompress(compress(text), wanted), text.substr(0, wanted));
  }
}

TEST_F(Snappy, RefusesTheDamageThatTheLibraryRefuses) {
  for (int round = 0; round < 5000; ++round) {
    std::string block = compress(random_text());
    block[random_() % block.size()] = static_cast<char>(random_());
    std::string text(snappy_size(block).value_or(0), 0);
    const bool valid =
        snappy_size(block) && codec_
                                  ->Decompress(std::ssize(block), reinterpret_cast<const uint8_t*>(block.data()),
                                               std::ssize(text), reinterpret_cast<uint8_t*>(text.data()))
                                  .ok();
    ASSERT_EQ(decompress(block), valid ? std::optional(text) : std::nullopt);
  }
}

}  // namespace
}  // namespace sluice
