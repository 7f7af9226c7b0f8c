// The enumerations and the field ids of parquet.thrift, in apache/parquet-format, under the names that they have there.
// A file may hold a number that an enumeration does not list.
#pragma once

#include <cstdint>

namespace sluice {

/// There it is called Type.
enum class PhysicalType : uint8_t {
  Boolean = 0,
  Int32 = 1,
  Int64 = 2,
  Int96 = 3,
  Float = 4,
  Double = 5,
  ByteArray = 6,
  FixedLenByteArray = 7,
};
inline constexpr int64_t kLastPhysicalType = 7;

enum class ConvertedType : int64_t {
  Utf8 = 0,
  Map = 1,
  MapKeyValue = 2,
  List = 3,
  Enum = 4,
  Decimal = 5,
  Date = 6,
  TimeMillis = 7,
  TimeMicros = 8,
  TimestampMillis = 9,
  TimestampMicros = 10,
  Uint8 = 11,
  Uint16 = 12,
  Uint32 = 13,
  Uint64 = 14,
  Int8 = 15,
  Int16 = 16,
  Int32 = 17,
  Int64 = 18,
  Json = 19,
  Bson = 20,
  Interval = 21,
};

enum class FieldRepetitionType : int64_t { Required = 0, Optional = 1, Repeated = 2 };

enum class Encoding {
  Plain = 0,
  PlainDictionary = 2,
  Rle = 3,
  BitPacked = 4,
  DeltaBinaryPacked = 5,
  DeltaLengthByteArray = 6,
  DeltaByteArray = 7,
  RleDictionary = 8,
  ByteStreamSplit = 9,
};

/// Whether a data page in this encoding holds indices into its chunk's dictionary.
inline bool is_dictionary_encoding(Encoding encoding) {
  return encoding == Encoding::RleDictionary || encoding == Encoding::PlainDictionary;
}

enum class CompressionCodec {
  Uncompressed = 0,
  Snappy = 1,
  Gzip = 2,
  Lzo = 3,
  Brotli = 4,
  /// In Hadoop's frames.
  Lz4 = 5,
  Zstd = 6,
  Lz4Raw = 7,
};

enum class PageType { DataPage = 0, IndexPage = 1, DictionaryPage = 2, DataPageV2 = 3 };

/// For each struct or union, the ids of the fields that are read.
namespace thrift_id {

namespace file_meta_data {
enum : int { kSchema = 2, kNumRows = 3, kRowGroups = 4, kKeyValueMetadata = 5, kCreatedBy = 6 };
}
namespace key_value {
enum : int { kKey = 1, kValue = 2 };
}
namespace row_group {
enum : int { kColumns = 1, kNumRows = 3 };
}
namespace column_chunk {
enum : int { kMetaData = 3, kCryptoMetadata = 8 };
}
namespace column_meta_data {
enum : int {
  kType = 1,
  kEncodings = 2,
  kCodec = 4,
  kNumValues = 5,
  kTotalUncompressedSize = 6,
  kDataPageOffset = 9,
  kDictionaryPageOffset = 11,
};
}

namespace schema_element {
enum : int {
  kType = 1,
  kTypeLength = 2,
  kRepetitionType = 3,
  kName = 4,
  kNumChildren = 5,
  kConvertedType = 6,
  kScale = 7,
  kPrecision = 8,
  kLogicalType = 10,
};
}
namespace logical_type {
enum : int { kString = 1, kEnum = 4, kDecimal = 5, kDate = 6, kTime = 7, kTimestamp = 8, kInteger = 10 };
}
namespace decimal_type {
enum : int { kScale = 1, kPrecision = 2 };
}
/// TimestampType has the same fields.
namespace time_type {
enum : int { kIsAdjustedToUtc = 1, kUnit = 2 };
}
namespace time_unit {
enum : int { kMillis = 1, kMicros = 2, kNanos = 3 };
}
namespace int_type {
enum : int { kBitWidth = 1, kIsSigned = 2 };
}

namespace page_header {
enum : int {
  kType = 1,
  kUncompressedPageSize = 2,
  kCompressedPageSize = 3,
  kCrc = 4,
  kDataPageHeader = 5,
  kDictionaryPageHeader = 7,
  kDataPageHeaderV2 = 8,
};
}
namespace data_page_header {
enum : int { kNumValues = 1, kEncoding = 2, kDefinitionLevelEncoding = 3, kRepetitionLevelEncoding = 4 };
}
namespace dictionary_page_header {
enum : int { kNumValues = 1, kEncoding = 2 };
}
namespace data_page_header_v2 {
enum : int {
  kNumValues = 1,
  kEncoding = 4,
  kDefinitionLevelsByteLength = 5,
  kRepetitionLevelsByteLength = 6,
  kIsCompressed = 7,
};
}

}  // namespace thrift_id
}  // namespace sluice
