#include "formats/plugin/entry_points.h"

extern "C" const sluice::Formats sluice_formats = {
    sluice::general_parquet_reader, sluice::rare_parquet_pages, sluice::open_arrow,    sluice::open_xlsx,

    sluice::spool_stream,           sluice::parquet_writer,     sluice::split_parquet, sluice::split_arrow,
    sluice::edit_columnar};
