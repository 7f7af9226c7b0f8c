// What reading a Parquet column holds in memory. These are estimates, and a SpillPool takes what they miss.
#pragma once

#include "formats/parquet/footer.h"

namespace sluice {

/// From the footer alone, as if each of the leaf's chunks were one page.
uint64_t most_page_memory(const Footer& footer, size_t leaf);

/// From the first pages of its largest chunk. Call it within guarded().
uint64_t likely_page_memory(Bytes& bytes, const Footer& footer, size_t leaf);

}  // namespace sluice
