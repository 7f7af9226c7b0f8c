// The SIMD scanner. Highway compiles this file once for each instruction set and picks one at run time.
#include "formats/csv/scanner.h"

#include <bit>
#include <cstdlib>

// Lanes whose number is not known at compile time have no 64-bit mask.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3 | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/csv/scanner.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using ByteLanes = hn::CappedTag<uint8_t, 64>;

/// Bit i tells whether byte i of the 64 at `text` is `wanted`.
HWY_INLINE uint64_t mask_of(const uint8_t* text, uint8_t wanted) {
  const ByteLanes d;
  uint64_t mask = 0;
  HWY_UNROLL(4)
  for (size_t at = 0; at < 64; at += hn::MaxLanes(d))
    mask |= hn::BitsFromMask(d, hn::Eq(hn::LoadU(d, text + at), hn::Set(d, wanted))) << at;
  return mask;
}

/// Bit i becomes the parity of bits 0 to i, which marks each quoted stretch from its opening quote on.
HWY_INLINE uint64_t running_parity(uint64_t bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const hn::Full128<uint64_t> d;
  return hn::GetLane(hn::CLMulLower(hn::Set(d, bits), hn::Set(d, ~uint64_t{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

/// Writes `base` plus the position of each set bit. It writes in groups, past the last, to save unpredictable branches.
HWY_INLINE uint32_t* write_positions(uint64_t bits, uint32_t base, uint32_t* out) {
  const int count = std::popcount(bits);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  const ByteLanes d;
  const hn::Repartition<uint32_t, ByteLanes> wide;
  const hn::Full128<uint8_t> quarter;
  const auto positions = hn::Compress(hn::Iota(d, 0), hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits)));
  hn::StoreU(hn::Add(hn::PromoteTo(wide, hn::ResizeBitCast(quarter, positions)), hn::Set(wide, base)), wide, out);
  if (count > 16) {
    HWY_ALIGN uint8_t all[64];
    hn::Store(positions, d, all);
    for (int i = 16; i < count; i += 16)
      hn::StoreU(hn::Add(hn::PromoteTo(wide, hn::Load(quarter, all + i)), hn::Set(wide, base)), wide, out + i);
  }
#else
  for (uint32_t* at = out; at < out + count; at += 8) {
    // Without the top bit, GCC would branch on whether any bit is left.
    HWY_UNROLL(8)
    for (int i = 0; i < 8; ++i, bits &= bits - 1) at[i] = base + std::countr_zero(bits | uint64_t{1} << 63);
  }
#endif
  return out + count;
}

/// Given one mask after another, marks the bytes that follow those that are marked.
class NextBytes {
 public:
  explicit NextBytes(bool marks_first = false) : carry_(marks_first ? 1 : 0) {}

  HWY_INLINE uint64_t advance(uint64_t mask) {
    const uint64_t moved = mask << 1 | carry_;
    carry_ = mask >> 63;
    return moved;
  }

 private:
  uint64_t carry_;
};

/// The bits for the bytes from `offset` on, in the mask of the 64 at `base`. It is less than 64 after that.
HWY_INLINE uint64_t bits_from(size_t offset, size_t base) {
  return offset > base ? ~uint64_t{0} << (offset - base) : ~uint64_t{0};
}

/// Takes 64 bytes at a time, as masks with one bit for each.
template <bool Padded>
CsvScan scan(std::string_view view, size_t stop, uint8_t delimiter, uint8_t quote, CsvIndex& index) {
  const ByteLanes d;
  const auto* text = reinterpret_cast<const uint8_t*>(view.data());
  uint32_t* const first = index.ends.data() + 1;
  uint32_t* out = first;
  // All ones if the bytes before ended within quotes.
  uint64_t inside = 0;
  NextBytes after_field_ends(true);
  NextBytes after_padding;
  NextBytes after_closing_quotes;
  uint64_t irregular = 0;
  uint64_t doubled = 0;
  size_t records = 0;
  size_t lines = 0;
  auto high_bits = hn::Zero(d);
  for (size_t base = 0; base < view.size(); base += 64) {
    const uint8_t* at = text + base;
    for (size_t lane = 0; lane < 64; lane += hn::MaxLanes(d)) high_bits = hn::Or(high_bits, hn::LoadU(d, at + lane));
    const uint64_t quotes = mask_of(at, quote);
    const uint64_t delimiters = mask_of(at, delimiter);
    const uint64_t returns = mask_of(at, '\r');
    uint64_t line_ends = mask_of(at, '\n') | (returns & ~mask_of(at + 1, '\n'));
    const uint64_t quoted = running_parity(quotes) ^ inside;
    inside = static_cast<uint64_t>(static_cast<int64_t>(quoted) >> 63);
    uint64_t ends = (delimiters | line_ends) & ~quoted;

    // Parity is right only while each quote opens a field, closes one or is half of a pair.
    uint64_t starts = after_field_ends.advance(ends);
    if constexpr (Padded) starts |= after_padding.advance(starts & mask_of(at, ' '));
    const uint64_t after_close = after_closing_quotes.advance(quotes & ~quoted);
    const uint64_t opens_within_field = quotes & quoted & ~(starts | after_close);
    const uint64_t text_after_close = after_close & ~(ends | quotes | returns);
    uint64_t stray = opens_within_field | text_after_close;
    doubled |= after_close & quotes;

    // The first of these ends the last record that starts before `stop`.
    uint64_t final_ends = 0;
    if (base + 64 >= stop) [[unlikely]] {
      final_ends = line_ends & ~quoted & bits_from(stop - 1, base);
      // Up to its lowest bit, or all if it has none.
      const uint64_t wanted = final_ends ^ (final_ends - 1);
      ends &= wanted;
      line_ends &= wanted;
      stray &= wanted;
    }
    irregular |= stray;
    records += std::popcount(line_ends & ~quoted);
    lines += std::popcount(line_ends);
    out = write_positions(ends, static_cast<uint32_t>(base), out);
    if (final_ends == 0) continue;
    if (irregular != 0) break;
    index.fields = out - first;
    index.records = records;
    index.lines = lines;
    index.bytes = out[-1] + 1;
    index.known_ascii = hn::AllTrue(d, hn::Lt(high_bits, hn::Set(d, 0x80)));
    index.inner_quotes = doubled != 0;
    return index.bytes <= view.size() ? CsvScan::kDone : CsvScan::kNeedsMore;
  }
  return irregular != 0 ? CsvScan::kIrregular : CsvScan::kNeedsMore;
}

CsvScan scan_regular(std::string_view text, size_t stop, const CsvDialect& dialect, CsvIndex& index) {
  return dialect.padded ? scan<true>(text, stop, dialect.delimiter, dialect.quote, index)
                        : scan<false>(text, stop, dialect.delimiter, dialect.quote, index);
}

}  // namespace
}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {
namespace {

HWY_EXPORT(scan_regular);

/// SLUICE_SIMD names the best instruction set to use, so that tests can reach the others.
bool limit_instruction_sets() {
  const char* name = std::getenv("SLUICE_SIMD");
  for (int64_t target = 1; name != nullptr && target < HWY_SCALAR; target *= 2) {
    if (std::string_view(hwy::TargetName(target)) == name) hwy::DisableTargets(target - 1);
  }
  return true;
}

}  // namespace

CsvScan index_csv(std::string_view text, size_t stop, bool at_end, const CsvDialect& dialect, CsvIndex& index) {
  [[maybe_unused]] static const bool limited = limit_instruction_sets();
  // The scanner reads whole groups of 64 bytes, and writes positions past the last.
  constexpr size_t kSpareEnds = 192;
  uint32_t* ends = index.ends.room(text.size() + kSpareEnds);
  ends[0] = UINT32_MAX;
  if (!text.empty()) {
    // A CR in the last byte may be half of a CRLF.
    const std::string_view sure = at_end ? text : text.substr(0, text.size() - 1);
    const size_t sure_stop = at_end ? std::min(stop, text.size()) : stop;
    const CsvScan result = HWY_DYNAMIC_DISPATCH(scan_regular)(sure, sure_stop, dialect, index);
    if (result == CsvScan::kDone || (result == CsvScan::kNeedsMore && !at_end)) return result;
  }
  return index_csv_exactly(text, stop, at_end, dialect, index);
}

}  // namespace sluice
#endif
