#include "formats/parquet/verify.h"

#include "base/fail.h"
#include "formats/parquet/pages.h"

namespace sluice {

std::string damage_context(const File& file) { return file.name + " is cut off, damaged or not Parquet"; }

bool has_checksums(Bytes& bytes, const Footer& footer) {
  // A writer gives every page a checksum or none, so one row group tells.
  for (size_t group = 0; group < footer.groups.size(); ++group) {
    if (footer.rows_in(group) == 0) continue;
    bool found = false;
    for (const ColumnChunk& chunk : footer.groups[group]) {
      each_header(bytes, footer, chunk, [&](const PageHeader& page) {
        if (page.crc) found = true;
        return page.is_dictionary();
      });
    }
    return found;
  }
  return false;
}

void require_sound_pages(const File& file, const Resources& resources) {
  const std::string context = damage_context(file);
  guarded(context, [&] {
    const Footer footer(file);
    const auto bytes = file.open();
    if (!has_checksums(*bytes, footer)) return;
    const size_t leaves = footer.leaves.size();
    std::vector<Buffer<char>> blocks(resources.threads);
    Heartbeat heartbeat(resources, file.name);
    for_each_index(resources, footer.groups.size() * leaves, [&](unsigned worker, size_t index) {
      const size_t group = index / leaves;
      const ColumnChunk& chunk = footer.groups[group][index % leaves];
      const auto check_page = [&](const PageHeader& page) {
        require_checksum(*bytes, page, blocks[worker]);
        if (worker == 0) heartbeat.beat(footer.starts[group]);
        return true;
      };
      guarded(context, [&] { each_header(*bytes, footer, chunk, check_page); });
    });
  });
}

void require_known_levels(Bytes& bytes, const Footer& footer, size_t group, size_t leaf) {
  if (footer.leaves[leaf].max_definition_level == 0) return;
  const ColumnChunk& chunk = footer.groups[group][leaf];
  each_header(bytes, footer, chunk, [&](const PageHeader& page) {
    require_known_levels(footer, footer.leaves[leaf], page);
    // The first data page speaks for the rest, unless the footer warns of BIT_PACKED.
    return chunk.has_bit_packed || page.is_dictionary();
  });
}

}  // namespace sluice
