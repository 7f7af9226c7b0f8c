#include "server/http/router.h"

#include <algorithm>

#include "base/text.h"

namespace sluice::server {
namespace {

bool is_capture(const std::string& segment) { return segment.starts_with('{'); }

std::vector<bool> captures_among(const std::vector<std::string>& segments) {
  std::vector<bool> captures;
  for (const std::string& segment : segments) captures.push_back(is_capture(segment));
  return captures;
}

bool segment_matches(const std::string& pattern, const std::string& segment) {
  return is_capture(pattern) ? !segment.empty() : pattern == segment;
}

bool segments_are_alike(const std::string& a, const std::string& b) { return is_capture(a) == is_capture(b); }

}  // namespace

Router::Router(Routes routes) {
  for (Route& route : routes) {
    std::vector<std::string> segments;
    if (route.pattern != "/") segments = split(route.pattern.substr(1), '/');
    entries_.push_back({std::move(route), std::move(segments)});
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return captures_among(entry.segments); });
}

const Route* Router::find(Request& request) const {
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  for (const Entry* entry : entries_for(request)) {
    if (entry->route.method != method) continue;
    for (size_t i = 0; i < entry->segments.size(); ++i) {
      const std::string& segment = entry->segments[i];
      if (is_capture(segment)) request.captures[segment.substr(1, segment.size() - 2)] = request.segments[i];
    }
    return &entry->route;
  }
  return nullptr;
}

std::vector<std::string> Router::methods_for(const Request& request) const {
  std::vector<std::string> methods;
  for (const Entry* entry : entries_for(request)) {
    methods.push_back(entry->route.method);
    if (entry->route.method == "GET") methods.emplace_back("HEAD");
  }
  return methods;
}

std::vector<const Router::Entry*> Router::entries_for(const Request& request) const {
  std::vector<const Entry*> found;
  for (const Entry& entry : entries_) {
    if (!std::ranges::equal(entry.segments, request.segments, segment_matches)) continue;
    if (found.empty() || std::ranges::equal(entry.segments, found[0]->segments, segments_are_alike))
      found.push_back(&entry);
  }
  return found;
}

}  // namespace sluice::server
