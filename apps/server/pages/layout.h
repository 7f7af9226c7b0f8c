// What every page shares. Their templates are in server/files, and follow the rules in report/templates.h.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "report/templates.h"
#include "server/http/message.h"
#include "server/past/tables.h"

namespace sluice::server {

struct Link {
  std::string text;
  std::string url;
};

struct WebPage {
  /// Which entry of the navigation it lies under.
  enum class Section { None, Overview, Anomalies, Scans, Waivers };

  std::string title;
  Section section = Section::None;
  /// The pages above it.
  std::vector<Link> trail;
  /// The template of what stands inside `<main>`, and its view, which gains `may_edit`.
  std::string content;
  View view = View::object();
  /// Its own, besides those of every page.
  std::vector<std::string> styles;
  std::vector<std::string> scripts;
};

/// It has the navigation only if the request has a user.
Response page_response(const Request& request, WebPage page, int status = 200);
Response error_page(const Request& request, const HttpError& error);

std::string url_of_table(const Workspace& workspace, const TableKey& table);
std::string url_of_check(const Workspace& workspace, const TableKey& table, const std::string& handle);

}  // namespace sluice::server
