// Checks of a Parquet file's pages that decode none of them.
#pragma once

#include "base/resources.h"
#include "formats/parquet/footer.h"

namespace sluice {

/// What an error about the file's structure starts with.
std::string damage_context(const File& file);

/// Throws Error if the file has page checksums and any page, in any column, does not match its own.
void require_sound_pages(const File& file, const Resources& resources);

// Call these within guarded().

bool has_checksums(Bytes& bytes, const Footer& footer);

/// Throws if Arrow's reader would misread the chunk's levels.
void require_known_levels(Bytes& bytes, const Footer& footer, size_t group, size_t leaf);

}  // namespace sluice
