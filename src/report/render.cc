#include "base/assert.h"
#include "report/batches.h"
#include "report/escape.h"
#include "report/renderers.h"
#include "result/json.h"
#include "sluice/report.h"

namespace sluice {

std::string render(const Result& result, Format format, const Terminal& terminal) {
  if (result.is_of_batches && format != Format::Json) return render_batches(result, format, terminal);
  switch (format) {
    case Format::Text:
      return render_text(result, terminal);
    case Format::Json:
      return printable_json(write_result(result, JsonForm::Public)) + "\n";
    case Format::Junit:
      return render_junit(result);
    case Format::Markdown:
      return render_markdown(result);
    case Format::Html:
      return render_html(result);
  }
  unreachable();
}

}  // namespace sluice
