// Invariants of Sluice's own code. What a user can get wrong is never one of these, but an Error.
#pragma once

namespace sluice {

/// Says which invariant broke, and aborts.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

/// Ends a function whose switch returns for every value of an enum. Throws Error, so that the gate closes.
[[noreturn]] void unreachable();

}  // namespace sluice

/// Checked in the sanitizer builds. In a release the condition is compiled but not run, so it must have no effects.
#ifdef NDEBUG
#define SLUICE_ASSERT(condition) static_cast<void>(sizeof(static_cast<bool>(condition)))
#else
#define SLUICE_ASSERT(condition) \
  ((condition) ? static_cast<void>(0) : ::sluice::assertion_failed(#condition, __FILE__, __LINE__))
#endif
