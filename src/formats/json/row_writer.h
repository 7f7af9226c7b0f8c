#pragma once

#include "formats/row_writer.h"
#include "store/text_sink.h"

namespace sluice {

std::unique_ptr<RowWriter> json_lines_writer(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns);

}  // namespace sluice
