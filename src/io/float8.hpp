#pragma once

#include <array>
#include <cstdint>

namespace lightwell::io {

/// Floats of one byte, by torch's names. Each has bits of exponent (e) and of mantissa (m), and may
/// lack infinities (fn), a negative zero (uz) or a sign (u).
enum class Float8 : std::uint8_t { e4m3fn, e4m3fnuz, e5m2, e5m2fnuz, e8m0fnu };

/// The exact value of each byte.
[[nodiscard]] std::array<float, 256> values_of(Float8 type);

}  // namespace lightwell::io
