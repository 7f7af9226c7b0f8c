#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "exec/native/keys/entry.h"
#include "exec/native/match/difference_log.h"

namespace sluice {

/// Pairs the packed rows of one share of the keys at a time. It holds one row of each table for a key, however often
/// that repeats. An entry that is not `lasting` is copied if it is needed later.
class RowPairer {
 public:
  /// What it holds for each key, besides copies.
  static constexpr size_t kBytesPerKey = 64;

  /// The log must outlive it.
  explicit RowPairer(DifferenceLog& log) : log_(log) {}

  /// All of theirs must come before any of ours. `key` is the entry's.
  void add_theirs(uint64_t hash, std::string_view key, Entry entry, bool lasting);
  void add_ours(uint64_t hash, std::string_view key, Entry entry, bool lasting);
  /// Logs what is left to say of each key, and forgets them all.
  void settle();

 private:
  /// How many rows a table has with one key.
  enum class Copies : uint8_t { None, One, Several };

  struct Pairing {
    /// The first entry of each table. Ours is null if it has the very bytes of theirs.
    char* theirs = nullptr;
    char* ours = nullptr;
    RowId our_row = 0;
    uint32_t hash = 0;
    Copies their_copies = Copies::None;
    Copies our_copies = Copies::None;
  };

  /// A new one has no rows, and must be given one.
  Pairing& pairing_of(uint64_t hash, std::string_view key);
  void grow();
  char* kept(Entry entry, bool lasting);
  void add_repeat(MatchSide side, Copies& copies, RowId first, RowId row);
  void settle(const Pairing& pairing);

  DifferenceLog& log_;
  std::vector<Pairing> pairings_;
  /// By hash, a position in `pairings_` plus one, or 0. Their number is a power of two.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(64);
  Arena copies_;
};

}  // namespace sluice
