#include "formats/xlsx/plugin/xml.h"

#include <expat.h>

#include <charconv>
#include <new>

#include "base/limits.h"
#include "base/text.h"

namespace sluice {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlTag::attribute(std::string_view wanted) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == wanted) return pair[1];
  }
  return {};
}

/// Expat is C, so nothing may be thrown through it.
template <typename Work>
void XmlParser::call_back(void* self, Work work) {
  XmlParser& parser = *static_cast<XmlParser*>(self);
  try {
    if (!parser.failure_) work(parser);
  } catch (...) {
    parser.failure_ = std::current_exception();
  }
}

XmlParser::XmlParser(const XmlHandlers& handlers)
    : handlers_(handlers), expat_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!expat_) throw std::bad_alloc();
  XML_SetUserData(expat_.get(), this);
  XML_SetStartElementHandler(expat_.get(), [](void* self, const char* name, const char** attributes) {
    call_back(self, [&](XmlParser& parser) { parser.open(local_name(name), attributes); });
  });
  XML_SetEndElementHandler(expat_.get(), [](void* self, const char* name) {
    call_back(self, [&](XmlParser& parser) { parser.close(local_name(name)); });
  });
  XML_SetCharacterDataHandler(expat_.get(), [](void* self, const char* text, int size) {
    call_back(self, [&](XmlParser& parser) { parser.text_.append(text, size); });
  });
}

void XmlParser::open(std::string_view name, const char** attributes) {
  text_.clear();
  ++depth_;
  if (name == "extLst") ++open_extension_lists_;
  if (handlers_.open && open_extension_lists_ == 0) handlers_.open({name, attributes});
}

void XmlParser::close(std::string_view name) {
  --depth_;
  if (handlers_.close && open_extension_lists_ == 0) handlers_.close(name, text_);
  if (name == "extLst") --open_extension_lists_;
  text_.clear();
}

bool XmlParser::feed(std::string_view bytes) {
  const int is_final = bytes.empty() ? 1 : 0;
  const XML_Status status = XML_Parse(expat_.get(), bytes.data(), static_cast<int>(bytes.size()), is_final);
  if (failure_) std::rethrow_exception(failure_);
  if (XML_GetErrorCode(expat_.get()) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  return status == XML_STATUS_OK;
}

std::string_view XmlParser::problem() const { return XML_ErrorString(XML_GetErrorCode(expat_.get())); }

bool XmlParser::is_past_limits() const { return text_.size() > kMaxRecordBytes || depth_ > kMaxNesting; }

std::optional<bool> xml_boolean(std::string_view text) {
  const std::string word = fold(text);
  if (word == "1" || word == "true") return true;
  if (word == "0" || word == "false") return false;
  return std::nullopt;
}

size_t xml_number(std::string_view text, size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

}  // namespace sluice
