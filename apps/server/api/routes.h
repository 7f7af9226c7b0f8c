// The parts of the API. files/openapi.json describes each route.
#pragma once

#include "base/json_writer.h"
#include "server/past/tables.h"
#include "server/service.h"

namespace sluice::server {

void add_table_routes(Routes& routes, Service& service);
void add_batch_routes(Routes& routes, Service& service);
void add_scan_routes(Routes& routes, Service& service);
void add_anomaly_routes(Routes& routes, Service& service);
void add_waiver_routes(Routes& routes, Service& service);
void add_metrics(Routes& routes, Service& service);

// Each adds keys to an object that is open.
void write_table_key(JsonWriter& json, const TableKey& key);
void write_outcome(JsonWriter& json, const TableInScan& scan);

}  // namespace sluice::server
