// A live figure in a Dear ImGui panel. It is drawn at the panel's size, so its text stays sharp.

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>

#include <lightwell/view/texture_sink.hpp>

#include "kernels.hpp"
#include "stage.hpp"

namespace lw = lightwell;

namespace {

/// Fills the rest of the current ImGui window with a figure.
class FigureWidget {
public:
    explicit FigureWidget(const lw::Figure& figure) : sink_(figure, texture_) {}

    void show() {
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
        const lw::Size wanted{std::max(1, static_cast<int>(room.x * scale)),
                              std::max(1, static_cast<int>(room.y * scale))};
        if (wanted != size_) {
            glBindTexture(GL_TEXTURE_2D, texture_);
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, wanted.width, wanted.height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, nullptr);
        }
        sink_.set_scale(scale);
        size_ = sink_.draw();
        // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui takes a texture's name as a pointer.
        ImGui::Image(reinterpret_cast<ImTextureID>(std::uintptr_t{texture_}), room);
    }

    [[nodiscard]] lw::Route route() const { return sink_.route(); }

private:
    static GLuint make_texture() {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        return texture;
    }

    GLuint texture_ = make_texture();
    lw::TextureSink sink_;
    lw::Size size_;
};

}  // namespace

int main(int argc, char** argv) try {
    example::Stage stage(
        argc, argv, {.name = "imgui-panel", .width = 800, .height = 600, .needs_window = true});
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(stage.window(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    glClearColor(0.25F, 0.25F, 0.25F, 1);

    const lw::Array field(lw::DType::float32, {384, 512}, stage.device());
    lw::Figure figure({.title = "Waves on a slope", .theme = lw::Theme::dark});
    figure.image(field, {.copy = false});
    FigureWidget widget(figure);

    float speed = 0.1F;
    float phase = 0;
    while (stage.next_frame()) {
        example::make_waves(field.view(), phase += speed);

        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({40, 30}, ImGuiCond_Once);
        ImGui::SetNextWindowSize({720, 540}, ImGuiCond_Once);
        if (ImGui::Begin("Simulation")) {
            ImGui::SliderFloat("speed", &speed, 0, 0.5F);
            widget.show();
        }
        ImGui::End();
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    }
    stage.report(widget.route());

    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
} catch (const std::exception& error) {
    return example::fail(error);
}
