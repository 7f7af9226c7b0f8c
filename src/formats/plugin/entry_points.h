// The functions behind Formats, which describes them.
#pragma once

#include "formats/formats.h"

namespace sluice {

std::unique_ptr<GeneralReader> general_parquet_reader(const File& file);
std::unique_ptr<RarePages> rare_parquet_pages();
OpenSource open_arrow;
OpenSource open_xlsx;
std::unique_ptr<Source> spool_stream(ArrowArrayStream* stream, const Resources& resources);
OpenRowWriter parquet_writer;
void split_parquet(const File& file, const Split& split);
void split_arrow(const File& file, const Split& split);
void edit_columnar(const Table::Part& part, const RowEdits& edits, OutputStream& out, const Resources& resources);

}  // namespace sluice
