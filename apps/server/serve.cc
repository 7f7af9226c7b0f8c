// Puts the service together, and gives the command its ways in.
#include "server/access/named_tokens.h"
#include "server/access/sign_in.h"
#include "server/entry.h"
#include "server/http/listener.h"
#include "server/scans/child.h"
#include "server/service.h"

namespace sluice::server {
namespace {

std::string greeting(const Site& site, const OwnToken& token) {
  std::string line = "Sluice is serving at " + site.address();
  if (site.public_address() != site.address()) line += " and " + site.public_address();
  if (token.is_made) line += "/?token=" + token.secret;
  return line + "\n";
}

void serve(const ServeOptions& options, void (*greet)(std::string_view)) {
  const OwnToken token = OwnToken::from_environment();
  Service service(options);
  Listener listener(options.network);
  const Site site(options.network, listener.binding());
  const Accounts accounts(service.workspace, token.secret);

  Routes routes;
  add_sign_in(routes, site, accounts);
  add_api(routes, service);
  add_editor(routes, service);
  add_pages(routes, service);
  const Dispatcher dispatcher(std::move(routes), site, accounts);

  service.scans.start();
  greet(greeting(site, token));
  listener.run(dispatcher, [&] { service.trials.stop(); });
}

}  // namespace

extern "C" const ServerPlugin sluice_server = {serve, run_child, add_named_token, list_named_tokens,
                                               remove_named_token};

}  // namespace sluice::server
