#include "formats/xlsx/plugin/package.h"

#include <mz.h>
#include <mz_strm.h>
#include <mz_strm_mem.h>
#include <mz_zip.h>

#include <new>

#include "base/fail.h"

namespace sluice {
namespace {

constexpr uint64_t kMaxWorkbookBytes = uint64_t{1} << 30;
constexpr std::string_view kCompoundFileMagic = "\xD0\xCF\x11\xE0";
/// Sheets shrink about tenfold. A part that shrank this much, to hide a size this large, is a bomb.
constexpr int64_t kMaxRatio = 200;
constexpr int64_t kHarmlessBytes = 64 << 20;

/// Passes on what minizip returned, unless it ran out of memory, which is no damage.
int32_t with_memory(int32_t status) {
  if (status == MZ_MEM_ERROR) throw std::bad_alloc();
  return status;
}

}  // namespace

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
  if (bytes.starts_with(kCompoundFileMagic))
    fail("{} is an old .xls workbook or has a password; save it as .xlsx with none", file.name);
  if (archive_->stream == nullptr || archive_->zip == nullptr) throw std::bad_alloc();
  mz_stream_mem_set_buffer(archive_->stream, bytes.data(), static_cast<int32_t>(bytes.size()));
  const int32_t status = with_memory(mz_zip_open(archive_->zip, archive_->stream, MZ_OPEN_MODE_READ));
  if (status != MZ_OK) fail_damaged("it is not a zip archive");
  require_sound_directory();
}

/// A search for a part would stop at a bad entry as if the part were absent, or read a name that is not there.
void Package::require_sound_directory() const {
  void* zip = archive_->zip;
  int32_t status = mz_zip_goto_first_entry(zip);
  while (status == MZ_OK) {
    mz_zip_file* entry = nullptr;
    const bool has_name = mz_zip_entry_get_info(zip, &entry) == MZ_OK && entry->filename_size > 0;
    if (!has_name) break;
    status = mz_zip_goto_next_entry(zip);
  }
  if (status != MZ_END_OF_LIST) fail_damaged("its list of parts cannot be read");
}

Package::~Package() = default;

void Package::fail_damaged(std::string_view problem) const {
  fail("{} is cut off, damaged or not XLSX: {}", file_.name, problem);
}

int64_t Package::open_entry(const std::string& part) const {
  void* zip = archive_->zip;
  mz_zip_file* entry = nullptr;
  if (mz_zip_entry_get_info(zip, &entry) != MZ_OK || with_memory(mz_zip_entry_read_open(zip, 0, nullptr)) != MZ_OK)
    fail_damaged("cannot open " + part);
  const int64_t size = entry->uncompressed_size;
  if (size > kHarmlessBytes && size / kMaxRatio > static_cast<int64_t>(file_.size)) {
    fail("{}: {} expands to more than the limit of {} times the workbook's size", file_.name, part, kMaxRatio);
  }
  return size;
}

bool Package::read(const std::string& part, const XmlHandlers& handlers) {
  constexpr uint8_t kIgnoreCase = 1;
  void* zip = archive_->zip;
  if (mz_zip_locate_entry(zip, part.c_str(), kIgnoreCase) != MZ_OK) return false;
  const int64_t size = open_entry(part);
  XmlParser parser(handlers);
  char block[1 << 16];
  int64_t total = 0;
  for (bool at_end = false; !at_end;) {
    const int32_t got = with_memory(mz_zip_entry_read(zip, block, sizeof block));
    total += got;
    if (got < 0 || total > size) fail_damaged("cannot decompress " + part);
    const bool is_well_formed = parser.feed({block, static_cast<size_t>(got)});
    if (!is_well_formed) fail_damaged(format("{} in {}", parser.problem(), part));
    if (parser.is_past_limits()) fail_damaged(part + " is past the limit on a record's size or nesting");
    at_end = got == 0;
  }
  if (mz_zip_entry_close(zip) != MZ_OK) fail_damaged(part + " fails its checksum");
  return true;
}

}  // namespace sluice
