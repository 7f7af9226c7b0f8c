#pragma once

// Marks a function whose plain loops gain from wider vectors than every x86-64 has. GCC compiles it twice, and the
// loader picks. Clang cannot do that for templates, and a sanitizer is not ready when the loader asks.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define SLUICE_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define SLUICE_VECTORISED
#endif
