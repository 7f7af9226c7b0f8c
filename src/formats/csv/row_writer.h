#pragma once

#include "formats/row_writer.h"
#include "store/text_sink.h"

namespace sluice {

/// For people, who may open the file in a spreadsheet.
std::unique_ptr<RowWriter> csv_writer(std::unique_ptr<TextSink> sink, const std::vector<Column>& columns,
                                      char delimiter);

}  // namespace sluice
