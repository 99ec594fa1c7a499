#include "plot/reduce/load_run.hpp"

namespace lightwell::plot {
namespace {

template <class Value>
struct RunLoader {
    const std::byte* from;
    std::int64_t stride;
    int count;
    Value* to;

    template <class Element>
    LIGHTWELL_PORTABLE void operator()(Element /*type*/) const {
        if constexpr (std::is_same_v<kernel::ValueOf<Element>, Value>) {
            constexpr std::int64_t size = sizeof(Element);
            // A constant stride lets the compiler use vector loads.
            if (stride == size) {
                convert<Element>(size);
            } else {
                convert<Element>(stride);
            }
        }
    }

    template <class Element>
    LIGHTWELL_PORTABLE void convert(std::int64_t step) const {
        for (int at = 0; at < count; ++at) {
            to[at] = kernel::to_value(kernel::load<Element>(from + at * step));
        }
    }
};

LIGHTWELL_VECTORIZED void run(DType dtype, RunLoader<float> loader) {
    kernel::visit_dtype(dtype, loader);
}

LIGHTWELL_VECTORIZED void run(DType dtype, RunLoader<double> loader) {
    kernel::visit_dtype(dtype, loader);
}

}  // namespace

void load_run(const std::byte* from, DType dtype, std::int64_t stride, int count, float* to) {
    run(dtype, RunLoader<float>{from, stride, count, to});
}

void load_run(const std::byte* from, DType dtype, std::int64_t stride, int count, double* to) {
    run(dtype, RunLoader<double>{from, stride, count, to});
}

}  // namespace lightwell::plot
