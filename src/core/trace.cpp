#include "core/trace.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace lightwell::core {
namespace {

nvtxDomainHandle_t domain() {
    static nvtxDomainHandle_t handle = nvtxDomainCreateA("lightwell");
    return handle;
}

}  // namespace

TraceRange::TraceRange(const char* name) noexcept {
    nvtxEventAttributes_t attributes{};
    attributes.version = NVTX_VERSION;
    attributes.size = sizeof attributes;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name;
    nvtxDomainRangePushEx(domain(), &attributes);
}

TraceRange::~TraceRange() {
    nvtxDomainRangePop(domain());
}

}  // namespace lightwell::core
#else
namespace lightwell::core {

TraceRange::TraceRange(const char* /*name*/) noexcept {}
TraceRange::~TraceRange() = default;

}  // namespace lightwell::core
#endif
