#include <array>

#include <lightwell/lightwell.hpp>

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    const std::array<float, 6> ramp{0, 1, 2, 3, 4, 5};
    lightwell::Figure figure({.bare = true});
    figure.image({ramp.data(), lightwell::DType::float32, {2, 3}});
    figure.save(argv[1]);
}
