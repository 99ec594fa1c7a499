#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace lightwell::test {

/// Keeps the stream busy, so that work which is not ordered after it gets ahead.
void dawdle(cudaStream_t stream, int microseconds);

void fill(cudaStream_t stream, void* floats, std::int64_t count, float value);

}  // namespace lightwell::test
