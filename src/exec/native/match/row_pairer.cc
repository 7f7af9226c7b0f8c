#include "exec/native/match/row_pairer.h"

#include <algorithm>

namespace sluice {
namespace {

PackedRow row_in(char* entry) { return PackedRow(Entry(entry).key()); }

}  // namespace

void RowPairer::grow() {
  slots_.assign(slots_.size() * 2, 0);
  const size_t mask = slots_.size() - 1;
  for (uint32_t position = 0; position < pairings_.size(); ++position) {
    size_t at = pairings_[position].hash & mask;
    while (slots_[at] != 0) at = (at + 1) & mask;
    slots_[at] = position + 1;
  }
}

[[gnu::always_inline]] inline RowPairer::Pairing& RowPairer::pairing_of(uint64_t hash, std::string_view key) {
  if (pairings_.size() * 3 > slots_.size()) [[unlikely]]
    grow();
  const size_t mask = slots_.size() - 1;
  const auto low_bits = static_cast<uint32_t>(hash);
  size_t at = low_bits & mask;
  for (; slots_[at] != 0; at = (at + 1) & mask) {
    Pairing& held = pairings_[slots_[at] - 1];
    if (held.hash != low_bits) continue;
    if (equal_short(row_in(held.theirs != nullptr ? held.theirs : held.ours).key(), key)) return held;
  }
  slots_[at] = static_cast<uint32_t>(pairings_.size() + 1);
  Pairing& added = pairings_.emplace_back();
  added.hash = low_bits;
  return added;
}

inline char* RowPairer::kept(Entry entry, bool lasting) {
  if (lasting) return entry.bytes();
  char* copy = copies_.allocate(entry.size());
  copy_short(copy, {entry.bytes(), entry.size()});
  return copy;
}

void RowPairer::add_repeat(MatchSide side, Copies& copies, RowId first, RowId row) {
  if (copies == Copies::One) log_.add_repeated_row(side, first, true);
  log_.add_repeated_row(side, row, true);
  copies = Copies::Several;
}

void RowPairer::add_theirs(uint64_t hash, std::string_view key, Entry entry, bool lasting) {
  Pairing& pairing = pairing_of(hash, key);
  if (pairing.their_copies != Copies::None) {
    add_repeat(MatchSide::Theirs, pairing.their_copies, Entry(pairing.theirs).row(), entry.row());
    return;
  }
  pairing.their_copies = Copies::One;
  pairing.theirs = kept(entry, lasting);
}

void RowPairer::add_ours(uint64_t hash, std::string_view key, Entry entry, bool lasting) {
  Pairing& pairing = pairing_of(hash, key);
  if (pairing.our_copies != Copies::None) {
    add_repeat(MatchSide::Ours, pairing.our_copies, pairing.our_row, entry.row());
    return;
  }
  pairing.our_copies = Copies::One;
  pairing.our_row = entry.row();
  const bool is_identical = pairing.theirs != nullptr && Entry(pairing.theirs).key() == entry.key();
  if (!is_identical) pairing.ours = kept(entry, lasting);
}

inline void RowPairer::settle(const Pairing& pairing) {
  const bool has_one_of_ours = pairing.our_copies == Copies::One;
  const bool has_one_of_theirs = pairing.their_copies == Copies::One;
  const auto their_row = [&] { return Entry(pairing.theirs).row(); };
  if (has_one_of_ours && has_one_of_theirs) {
    if (pairing.ours == nullptr) {
      log_.add_unchanged();
    } else {
      log_.add_pair(pairing.our_row, row_in(pairing.ours).cells(), their_row(), row_in(pairing.theirs).cells());
    }
  } else if (pairing.our_copies == Copies::Several || pairing.their_copies == Copies::Several) {
    log_.add_repeated_key();
    if (has_one_of_ours) log_.add_repeated_row(MatchSide::Ours, pairing.our_row, false);
    if (has_one_of_theirs) log_.add_repeated_row(MatchSide::Theirs, their_row(), false);
  } else if (has_one_of_ours) {
    log_.add_unpaired(MatchSide::Ours, pairing.our_row);
  } else {
    log_.add_unpaired(MatchSide::Theirs, their_row());
  }
}

void RowPairer::settle() {
  for (const Pairing& pairing : pairings_) settle(pairing);
  pairings_.clear();
  std::ranges::fill(slots_, 0);
  copies_.clear();
}

}  // namespace sluice
