#include "report/waiver_list.h"

#include "base/assert.h"
#include "base/fail.h"
#include "report/listing.h"
#include "report/page.h"

namespace sluice {
namespace {

std::string end_of(const GrantedWaiver& granted) {
  switch (granted.state) {
    case GrantedWaiver::State::Active:
      return " until " + granted.waiver.until;
    case GrantedWaiver::State::Expired:
      return " at " + granted.waiver.until;
    case GrantedWaiver::State::Revoked:
      return format(" by {} at {}", granted.revoked_by, granted.revoked_at);
  }
  unreachable();
}

void write_waiver(Page& page, const GrantedWaiver& granted) {
  const bool is_active = granted.state == GrantedWaiver::State::Active;
  const std::string whose = whose_past(granted.suite, granted.env);
  page.line(0,
            {{format("Waiver {}  ", granted.waiver.id), Ink::Strong},
             {std::string(to_string(granted.state)), is_active ? Ink::Warning : Ink::Faint},
             {end_of(granted)},
             {whose.empty() ? "" : "  " + whose, Ink::Faint}},
            2);
  page.line(2, {{granted.check, Ink::Strong}, {format(" of {}, {}", granted.table, granted.covers)}}, 6);
  page.line(
      2,
      {{format("granted by {} at {}: ", granted.waiver.by, granted.granted_at), Ink::Faint}, {granted.waiver.reason}},
      6);
}

std::string as_text(const std::vector<GrantedWaiver>& waivers, const Terminal& terminal) {
  Page page(terminal);
  if (waivers.empty()) page.line(0, {{"No waivers to show."}});
  for (const GrantedWaiver& granted : waivers) {
    if (&granted != &waivers.front()) page.gap();
    write_waiver(page, granted);
  }
  return page.text();
}

void write_waiver(JsonWriter& json, const GrantedWaiver& granted) {
  json.begin_object(kLines).key("id").number(granted.waiver.id);
  write_text_or_null(json, "suite", granted.suite);
  write_text_or_null(json, "env", granted.env);
  write_text(json, "table", granted.table);
  if (!granted.batch.empty()) write_text(json, "batch", granted.batch);
  write_text(json, "check", granted.check);
  write_text(json, "state", to_string(granted.state));
  write_text(json, "covers", granted.covers);
  write_text(json, "by", granted.waiver.by);
  write_text(json, "reason", granted.waiver.reason);
  write_text(json, "granted_at", granted.granted_at);
  write_text(json, "until", granted.waiver.until);
  write_text_or_null(json, "revoked_by", granted.revoked_by);
  write_text_or_null(json, "revoked_at", granted.revoked_at);
  json.end_object();
}

}  // namespace

std::string waiver_as_json(const GrantedWaiver& waiver) {
  JsonWriter json;
  write_waiver(json, waiver);
  return document_of(json);
}

std::string waivers_as_json(const std::vector<GrantedWaiver>& waivers, uint64_t total) {
  JsonWriter json;
  begin_items(json);
  for (const GrantedWaiver& granted : waivers) write_waiver(json, granted);
  return end_items(json, total);
}

std::string render(const std::vector<GrantedWaiver>& waivers, Format format, const Terminal& terminal) {
  return lists_as_json(format) ? waivers_as_json(waivers, waivers.size()) : as_text(waivers, terminal);
}

}  // namespace sluice
