#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "formats/parquet/parquet_thrift.h"
#include "formats/parquet/thrift.h"

namespace sluice {

/// Parquet's PageHeader, with the fields of the header for its type of page beside its own.
struct PageHeader {
  PageType type = PageType::IndexPage;
  /// Where in the file the bytes after the header are.
  uint64_t offset = 0;
  size_t compressed_page_size = 0;
  size_t uncompressed_page_size = 0;
  std::optional<uint32_t> crc;

  /// Nulls included.
  size_t num_values = 0;
  Encoding encoding = Encoding::Plain;
  // DataPageHeader
  Encoding definition_level_encoding = Encoding::Rle;
  Encoding repetition_level_encoding = Encoding::Rle;
  // DataPageHeaderV2
  size_t definition_levels_byte_length = 0;
  size_t repetition_levels_byte_length = 0;
  bool is_compressed = true;

  [[nodiscard]] bool is_dictionary() const { return type == PageType::DictionaryPage; }
  /// The format lets a reader skip any other page.
  [[nodiscard]] bool holds_values() const {
    return type == PageType::DataPage || type == PageType::DataPageV2 || is_dictionary();
  }
};

/// Sets all but `offset`.
PageHeader read_page_header(ThriftReader& in);

}  // namespace sluice
