#include <lightwell/core/file_descriptor.hpp>

#include <unistd.h>

namespace lightwell {

FileDescriptor::~FileDescriptor() {
    if (number_ >= 0) {
        close(number_);
    }
}

}  // namespace lightwell
