#pragma once

#include <epoxy/gl.h>

namespace lightwell::test {

/// Gives pixel n of the bound 7 x 4 framebuffer a red and a depth of n / 255.
inline void draw_numbered_pixels() {
    glEnable(GL_SCISSOR_TEST);
    for (int index = 0; index < 28; ++index) {
        const float value = static_cast<float>(index) / 255;
        glScissor(index % 7, index / 7, 1, 1);
        glClearColor(value, 0, 1, 1);
        glClearDepthf(value);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace lightwell::test
