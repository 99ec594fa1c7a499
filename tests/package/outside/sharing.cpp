#include <cstdio>

#include <lightwell/share.hpp>

int main() {
    constexpr int count = 4;
    const auto context = lightwell::gl::Context::headless();
    const lightwell::gl::CurrentScope scope(context);
    const auto buffer = lightwell::Buffer::create(context, count * sizeof(int));
    {
        const auto mapping = buffer.map({}, lightwell::Access::overwrite);
        for (int index = 0; index < count; ++index) {
            mapping.view<int>()[index] = index + 1;
        }
    }
    const auto mapping = buffer.map({}, lightwell::Access::read);
    for (int index = 0; index < count; ++index) {
        std::printf("%d ", mapping.view<const int>()[index]);
    }
}
