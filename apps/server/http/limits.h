// What a client may ask of the service. docs/service-safety.md lists them.
#pragma once

#include <cstddef>

namespace sluice::server::limits {

constexpr size_t kTargetBytes = size_t{8} * 1024;
/// The request line and the headers.
constexpr size_t kHeadBytes = size_t{32} * 1024;
/// As it is sent, with the framing of its chunks.
constexpr size_t kBodyBytes = size_t{1024} * 1024;
/// For a route that takes no token.
constexpr size_t kOpenBodyBytes = size_t{32} * 1024;

constexpr size_t kConnections = 512;
/// Those being answered or awaiting their turn, in each Lane.
constexpr size_t kRequestsInLane = 128;

/// Between requests.
constexpr int kIdleSeconds = 75;
/// For the TLS handshake, and for a head from its first byte.
constexpr int kHeadSeconds = 10;
constexpr int kBodySeconds = 30;
/// For a client to take each slice of a response.
constexpr int kSliceSeconds = 30;
constexpr size_t kSliceBytes = size_t{256} * 1024;
/// For a client to close its end, and at the service's end for the last responses.
constexpr int kPartingSeconds = 2;

}  // namespace sluice::server::limits
