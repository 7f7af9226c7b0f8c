#include "formats/parquet/page_header.h"

namespace sluice {
namespace {

Encoding read_encoding(ThriftReader& in) { return static_cast<Encoding>(in.read_count()); }

void read_data_page_header(ThriftReader& in, PageHeader& page) {
  using namespace thrift_id::data_page_header;
  in.read_struct({kNumValues, kEncoding, kDefinitionLevelEncoding}, [&](int id) {
    if (id == kNumValues) page.num_values = in.read_count();
    if (id == kEncoding) page.encoding = read_encoding(in);
    if (id == kDefinitionLevelEncoding) page.definition_level_encoding = read_encoding(in);
    if (id == kRepetitionLevelEncoding) page.repetition_level_encoding = read_encoding(in);
  });
}

void read_dictionary_page_header(ThriftReader& in, PageHeader& page) {
  using namespace thrift_id::dictionary_page_header;
  in.read_struct({kNumValues, kEncoding}, [&](int id) {
    if (id == kNumValues) page.num_values = in.read_count();
    if (id == kEncoding) page.encoding = read_encoding(in);
  });
}

void read_data_page_header_v2(ThriftReader& in, PageHeader& page) {
  using namespace thrift_id::data_page_header_v2;
  in.read_struct({kNumValues, kEncoding, kDefinitionLevelsByteLength, kRepetitionLevelsByteLength}, [&](int id) {
    if (id == kNumValues) page.num_values = in.read_count();
    if (id == kEncoding) page.encoding = read_encoding(in);
    if (id == kDefinitionLevelsByteLength) page.definition_levels_byte_length = in.read_count();
    if (id == kRepetitionLevelsByteLength) page.repetition_levels_byte_length = in.read_count();
    if (id == kIsCompressed) page.is_compressed = in.read_bool();
  });
}

/// Reads the field `id` if it is the header for this type of page, and tells whether it was.
bool read_own_header(ThriftReader& in, int id, PageHeader& page) {
  using namespace thrift_id::page_header;
  if (id == kDataPageHeader && page.type == PageType::DataPage) {
    read_data_page_header(in, page);
  } else if (id == kDictionaryPageHeader && page.type == PageType::DictionaryPage) {
    read_dictionary_page_header(in, page);
  } else if (id == kDataPageHeaderV2 && page.type == PageType::DataPageV2) {
    read_data_page_header_v2(in, page);
  } else {
    return false;
  }
  return true;
}

}  // namespace

PageHeader read_page_header(ThriftReader& in) {
  using namespace thrift_id::page_header;
  PageHeader page;
  std::optional<PageType> described;
  in.read_struct({kType, kUncompressedPageSize, kCompressedPageSize}, [&](int id) {
    if (id == kType) page.type = static_cast<PageType>(in.read_count());
    if (id == kUncompressedPageSize) page.uncompressed_page_size = in.read_count();
    if (id == kCompressedPageSize) page.compressed_page_size = in.read_count();
    if (id == kCrc) page.crc = static_cast<uint32_t>(in.read_integer());
    if (read_own_header(in, id, page)) described = page.type;
  });
  if (page.holds_values() && described != page.type) fail_damaged("a page's header lacks a field");
  return page;
}

}  // namespace sluice
