#include "suite/rules/rule.h"
#include "suite/rules/text_forms.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const TextForm& form = kTextForms[arguments.choice("is")];
  return each_row({arguments.field()}, match(Op::Matches, column(arguments.field()), std::string(form.pattern)),
                  format("{} is not {}", arguments.field(), form.noun));
}

}  // namespace

Rule format_rule() {
  std::vector<std::string> names;
  for (const TextForm& form : kTextForms) names.emplace_back(form.name);
  return {"format",
          Rule::Scope::Row,
          "The text is an email address, a URL or a UUID.",
          "Only the form is checked. An address needs a dot in its domain, a URL needs a scheme and a host, and a UUID "
          "needs its hyphens. Letters beyond ASCII are allowed in the first two.",
          {kField, {"is", Parameter::Type::Choice, Parameter::Required, "The form.", names}},
          {"format: {field: email, is: email}", "id,email\n1,ada@example.com\n2,ada@\n",
           "email is not an email address in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice
