#include "formats/xlsx/plugin/package.h"

#include <expat.h>
#include <mz.h>
#include <mz_strm.h>
#include <mz_strm_mem.h>
#include <mz_zip.h>

#include <exception>

#include "base/fail.h"
#include "base/limits.h"

namespace sluice {
namespace {

constexpr uint64_t kMaxWorkbookBytes = uint64_t{1} << 30;
/// Sheets shrink about tenfold. A part that shrank this much, to hide a size this large, is a bomb.
constexpr int64_t kMaxRatio = 200;
constexpr int64_t kHarmlessBytes = 64 << 20;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Passes on what minizip returned, unless it ran out of memory, which is no damage.
int32_t with_memory(int32_t status) {
  if (status == MZ_MEM_ERROR) throw std::bad_alloc();
  return status;
}

/// Expat is C, so nothing may be thrown through it.
struct Parsing {
  const XmlHandlers& handlers;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string text;
  int depth = 0;
  /// How many `extLst` elements are open. In them, other namespaces reuse names such as `workbookPr`.
  int extensions = 0;
  std::exception_ptr failure;

  template <typename Work>
  static void run(void* self, Work work) {
    Parsing& parsing = *static_cast<Parsing*>(self);
    try {
      if (!parsing.failure) work(parsing);
    } catch (...) {
      parsing.failure = std::current_exception();
    }
  }

  static void open(void* self, const char* name, const char** attributes) {
    run(self, [&](Parsing& parsing) {
      parsing.text.clear();
      ++parsing.depth;
      if (local_name(name) == "extLst") ++parsing.extensions;
      if (parsing.handlers.open && parsing.extensions == 0) parsing.handlers.open({local_name(name), attributes});
    });
  }
  static void close(void* self, const char* name) {
    run(self, [&](Parsing& parsing) {
      --parsing.depth;
      if (parsing.handlers.close && parsing.extensions == 0) parsing.handlers.close(local_name(name), parsing.text);
      if (local_name(name) == "extLst") --parsing.extensions;
      parsing.text.clear();
    });
  }
  static void characters(void* self, const char* text, int size) {
    run(self, [&](Parsing& parsing) { parsing.text.append(text, size); });
  }
};

}  // namespace

std::string_view XmlTag::attribute(std::string_view wanted) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == wanted) return pair[1];
  }
  return {};
}

struct Package::Archive {
  ~Archive() {
    mz_zip_close(zip);
    mz_zip_delete(&zip);
    mz_stream_mem_delete(&stream);
  }

  std::string bytes;
  void* stream = mz_stream_mem_create();
  void* zip = mz_zip_create();
};

Package::Package(const File& file) : file_(file), archive_(std::make_unique<Archive>()) {
  if (file.size > kMaxWorkbookBytes) fail("{} is larger than the limit of 1 GiB for a workbook", file.name);
  std::string& bytes = archive_->bytes;
  bytes.resize(file.size);
  file.open()->read_at(0, bytes.data(), bytes.size());
  file.require_unchanged();
  if (bytes.starts_with("\xD0\xCF\x11\xE0"))
    fail("{} is an old .xls workbook or has a password; save it as .xlsx with none", file.name);
  if (archive_->stream == nullptr || archive_->zip == nullptr) throw std::bad_alloc();
  mz_stream_mem_set_buffer(archive_->stream, bytes.data(), static_cast<int32_t>(bytes.size()));
  if (with_memory(mz_zip_open(archive_->zip, archive_->stream, MZ_OPEN_MODE_READ)) != MZ_OK)
    fail_damaged("it is not a zip archive");
  // A search for a part would stop at a bad entry as if the part were absent, or read a name that is not there.
  int32_t status = mz_zip_goto_first_entry(archive_->zip);
  for (mz_zip_file* entry = nullptr; status == MZ_OK; status = mz_zip_goto_next_entry(archive_->zip)) {
    if (mz_zip_entry_get_info(archive_->zip, &entry) != MZ_OK || entry->filename_size == 0) break;
  }
  if (status != MZ_END_OF_LIST) fail_damaged("its list of parts cannot be read");
}

Package::~Package() = default;

void Package::fail_damaged(std::string_view problem) const {
  fail("{} is cut off, damaged or not XLSX: {}", file_.name, problem);
}

bool Package::read(const std::string& part, const XmlHandlers& handlers) {
  void* zip = archive_->zip;
  if (mz_zip_locate_entry(zip, part.c_str(), 1) != MZ_OK) return false;
  mz_zip_file* entry = nullptr;
  if (mz_zip_entry_get_info(zip, &entry) != MZ_OK || with_memory(mz_zip_entry_read_open(zip, 0, nullptr)) != MZ_OK)
    fail_damaged("cannot open " + part);
  const int64_t size = entry->uncompressed_size;
  if (size > kHarmlessBytes && size / kMaxRatio > static_cast<int64_t>(file_.size)) {
    fail("{}: {} expands to more than the limit of {} times the workbook's size", file_.name, part, kMaxRatio);
  }

  Parsing parsing{handlers};
  XML_Parser parser = parsing.parser.get();
  if (parser == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser, &parsing);
  XML_SetElementHandler(parser, Parsing::open, Parsing::close);
  XML_SetCharacterDataHandler(parser, Parsing::characters);
  char block[1 << 16];
  int64_t total = 0;
  for (int32_t got = 1; got > 0;) {
    got = with_memory(mz_zip_entry_read(zip, block, sizeof block));
    total += got;
    if (got < 0 || total > size) fail_damaged("cannot decompress " + part);
    const bool parsed = XML_Parse(parser, block, got, got == 0 ? 1 : 0) == XML_STATUS_OK;
    if (parsing.failure) std::rethrow_exception(parsing.failure);
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    if (!parsed) fail_damaged(format("{} in {}", XML_ErrorString(XML_GetErrorCode(parser)), part));
    if (parsing.text.size() > kMaxRecordBytes || parsing.depth > kMaxNesting)
      fail_damaged(part + " is past the limit on a record's size or nesting");
  }
  if (mz_zip_entry_close(zip) != MZ_OK) fail_damaged(part + " fails its checksum");
  return true;
}

}  // namespace sluice
