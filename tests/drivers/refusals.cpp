// Each function that Lightwell needs and that stand_in.cpp lacks answers "not supported".

#if LIGHTWELL_WITH_CUDA
#include "core/cuda/driver.hpp"

#define LIGHTWELL_STRING(name) #name
#define LIGHTWELL_REFUSE(name)                                     \
    [[gnu::weak]] int refuse_##name() asm(LIGHTWELL_STRING(name)); \
    int refuse_##name() {                                          \
        return CUDA_ERROR_NOT_SUPPORTED;                           \
    }
LIGHTWELL_CUDA_FUNCTIONS(LIGHTWELL_REFUSE)
#endif
