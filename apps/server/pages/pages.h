// The pages. Each is in the file of its name, and its template is files/NAME.html.
#pragma once

#include "server/service.h"

namespace sluice::server {

Response overview_page(const Request& request, const Service& service);
Response table_page(const Request& request, const Service& service);
Response check_page(const Request& request, const Service& service);
Response scans_page(const Request& request, const Service& service);
Response scan_page(const Request& request, const Service& service);
Response anomalies_page(const Request& request, const Service& service);
Response anomaly_page(const Request& request, const Service& service);
Response waivers_page(const Request& request, const Service& service);

/// A scan's report as a file to save, in the format that `{file}` ends with. It is in scan_page.cc.
Response report_download(const Request& request, const Service& service);

}  // namespace sluice::server
