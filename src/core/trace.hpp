#pragma once

namespace lightwell::core {

/// An NVTX range in the domain "lightwell", for as long as it lives. It costs a branch without a
/// profiler, and nothing in a build without the NVTX headers.
class TraceRange {
public:
    explicit TraceRange(const char* name) noexcept;
    ~TraceRange();
    TraceRange(const TraceRange&) = delete;
    TraceRange& operator=(const TraceRange&) = delete;
};

}  // namespace lightwell::core
