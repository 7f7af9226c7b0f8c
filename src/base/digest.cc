#include "base/digest.h"

#include <boost/hash2/sha2.hpp>
#include <random>

#include "base/fail.h"
#include "base/hash.h"

namespace sluice {

std::string stable_digest(std::string_view text) {
  const XXH128_hash_t digest = XXH3_128bits(text.data(), text.size());
  return format("{:016x}{:016x}", digest.high64, digest.low64);
}

std::string keyed_digest(std::string_view key, std::string_view text) {
  boost::hash2::hmac_sha2_256 hmac(reinterpret_cast<const unsigned char*>(key.data()), key.size());
  hmac.update(text.data(), text.size());
  return to_string(hmac.result());
}

std::string random_key() {
  std::random_device random("/dev/urandom");
  std::string key;
  while (key.size() < 64) key += format("{:08x}", random());
  return key;
}

}  // namespace sluice
