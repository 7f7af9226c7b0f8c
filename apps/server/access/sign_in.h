// How a browser trades a token for a session.
#pragma once

#include "server/access/accounts.h"
#include "server/access/site.h"
#include "server/http/router.h"

namespace sluice::server {

/// `/sign-in` and `/sign-out`.
void add_sign_in(Routes& routes, const Site& site, const Accounts& accounts);

/// For a page whose query has a `token`. It leads on to the same page without it.
Response sign_in_by_link(const Request& request, const Site& site, const Accounts& accounts);
/// To the form, which leads back to the page that was asked for.
Response redirect_to_sign_in(const Request& request);
/// With the header that a 401 needs.
Response challenged(Response response);

}  // namespace sluice::server
