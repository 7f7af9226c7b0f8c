// The decoder of Parquet's RLE/bit-packing hybrid, against numbers that were packed bit by bit.
#include "formats/parquet/rle_decoder.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "formats/parquet/bytes.h"

namespace sluice {
namespace {

struct Encoded {
  Encoded(unsigned width, std::mt19937& random) {
    const auto any_number = [&] { return static_cast<uint32_t>(random() & ((uint64_t{1} << width) - 1)); };
    for (int run = 0; run < 6; ++run) {
      const bool packed = random() % 3 > 0;
      const size_t length = 1 + random() % 63;
      bytes += static_cast<char>(length * 2 + (packed ? 1 : 0));
      numbers.insert(numbers.end(), packed ? 0 : length, any_number());
      for (size_t i = 0; packed && i < length * 8; ++i) numbers.push_back(any_number());
      const size_t written = packed ? length * 8 : 1;
      std::string bits((written * width + 7) / 8, 0);
      for (size_t bit = 0; bit < written * width; ++bit) {
        const uint32_t number = numbers[numbers.size() - written + bit / width];
        bits[bit / 8] = static_cast<char>(bits[bit / 8] | (number >> bit % width & 1) << bit % 8);
      }
      bytes += bits;
    }
    size = bytes.size();
    bytes.append(kPageSlack, '\xff');
  }

  std::vector<uint32_t> numbers;
  std::string bytes;
  size_t size;
};

template <typename T>
void expect_numbers(unsigned width, std::mt19937& random) {
  const Encoded encoded(width, random);
  RleDecoder decoder({encoded.bytes.data(), encoded.size}, width);
  std::vector<T> got(encoded.numbers.size());
  for (size_t at = 0, count = 0; at < got.size(); at += count) {
    count = std::min<size_t>(1 + random() % (random() % 2 == 0 ? 9 : 300), got.size() - at);
    if (decoder.skip_if_all(encoded.numbers[at], count)) {
      std::fill_n(&got[at], count, encoded.numbers[at]);
    } else {
      decoder.read(&got[at], count);
    }
  }
  ASSERT_EQ(std::vector<uint32_t>(got.begin(), got.end()), encoded.numbers) << width;
  ASSERT_THROW(decoder.read(got.data(), 1), CutShort);
}

TEST(RleDecoder, GivesBackTheNumbersAtEveryWidthAndInstructionSet) {
  std::mt19937 random(7);
  for (int64_t left = hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    for (unsigned round = 0; round < 33 * 10; ++round) {
      expect_numbers<uint32_t>(round % 33, random);
      expect_numbers<uint8_t>(round % 9, random);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(RleDecoder, EndsWhereAnUnpaddedGroupDoes) {
  const std::string bytes = std::string("\x03\x21\x43").append(kPageSlack, '\xff');
  RleDecoder decoder({bytes.data(), 3}, 4);
  std::vector<uint32_t> got(4);
  decoder.read(got.data(), 4);
  EXPECT_EQ(got, (std::vector<uint32_t>{1, 2, 3, 4}));
  EXPECT_THROW(decoder.read(got.data(), 1), CutShort);
}

TEST(RleDecoder, RefusesARunThatIsEmptyOrLacksWholeGroups) {
  for (const char header : {'\x00', '\x01', '\x07'}) {
    const std::string bytes = (header + std::string("\x02\x01")).append(kPageSlack, '\x02');
    uint8_t level = 0;
    EXPECT_THROW(RleDecoder({bytes.data(), 3}, 1).read(&level, 1), std::runtime_error) << int{header};
  }
}

}  // namespace
}  // namespace sluice
