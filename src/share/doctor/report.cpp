#include <lightwell/share/doctor.hpp>

#include <algorithm>

#include <nlohmann/json.hpp>

#include <lightwell/core/version.hpp>

#include "core/errors.hpp"

namespace lightwell {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Finding& finding) {
    return {{"status", to_string(finding.status)},
            {"detail", finding.detail},
            {"remedy", finding.remedy}};
}

Json json_of(const DeviceDiagnosis& device) {
    Json trials = Json::array();
    for (const Trial& trial : device.trials) {
        trials.push_back({{"object", trial.object},
                          {"automatic", trial.automatic},
                          {"route", to_string(trial.route)},
                          {"finding", json_of(trial.finding)}});
    }
    return {{"device", to_string(device.device)}, {"name", device.name},
            {"opengl", json_of(device.opengl)},   {"gl_vendor", device.gl_vendor},
            {"gl_renderer", device.gl_renderer},  {"gl_version", device.gl_version},
            {"same_gpu", device.same_gpu},        {"trials", trials}};
}

std::string row(std::string_view label, std::string_view status, std::string_view text) {
    return fmt::format("  {:<24}{:<13}{}\n", label, status, text);
}

std::string rows(std::string_view label, const Finding& finding) {
    return row(label, to_string(finding.status), finding.detail) +
           (finding.ok() ? "" : row("", "remedy:", finding.remedy));
}

std::string text_of(const DeviceDiagnosis& device) {
    std::string text = fmt::format("\n{}: {}\n", to_string(device.device), device.name) +
                       rows("OpenGL", device.opengl);
    if (device.opengl.ok()) {
        text += row("", "", device.gl_version);
        if (device.device.kind == DeviceKind::cuda || device.same_gpu) {
            text +=
                row("the same GPU", device.same_gpu ? "yes" : "no",
                    device.same_gpu ? "it and OpenGL report one UUID" : "their UUIDs do not match");
        }
    }
    for (const Trial& trial : device.trials) {
        Finding finding = trial.finding;
        if (trial.automatic && finding.ok()) {
            finding.detail = fmt::format("{}: {}", to_string(trial.route), finding.detail);
        }
        text += rows(fmt::format("{}, {}", trial.object,
                                 trial.automatic ? "automatic" : to_string(trial.route)),
                     finding);
    }
    return text;
}

std::string_view verdict(const Diagnosis& diagnosis) {
    if (diagnosis.cuda.status == Finding::Status::failed) {
        return "There is a GPU that this build cannot use; see the remedy above.";
    }
    if (!diagnosis.ok()) {
        return "Sharing with OpenGL has a problem; see the remedies above. PNGs need no OpenGL.";
    }
    const bool stages = std::ranges::any_of(diagnosis.devices, [](const DeviceDiagnosis& device) {
        return std::ranges::any_of(device.trials, [](const Trial& trial) {
            return trial.automatic && trial.route == Route::staged && trial.object != "bridge";
        });
    });
    return stages ? "Sharing with OpenGL works, but is staged through the host, which is slow."
                  : "Sharing with OpenGL works.";
}

}  // namespace

std::string_view to_string(Finding::Status status) {
    switch (status) {
        case Finding::Status::ok: return "ok";
        case Finding::Status::unavailable: return "unavailable";
        case Finding::Status::failed: return "failed";
    }
    core::fail(ErrorKind::invalid_argument, "{} is not a status", static_cast<int>(status));
}

std::string to_string(const Diagnosis& diagnosis) {
    std::string text = fmt::format("Lightwell {}\n", version()) + rows("CUDA", diagnosis.cuda) +
                       rows("OpenCL", diagnosis.opencl) + rows("display", diagnosis.display) +
                       rows("GLFW", diagnosis.glfw) + rows("settings", diagnosis.settings);
    for (const auto& [name, value] : diagnosis.environment) {
        text += row("", "", name + "=" + core::quote(value));
    }
    for (const DeviceDiagnosis& device : diagnosis.devices) {
        text += text_of(device);
    }
    return fmt::format("{}\n{}\n", text, verdict(diagnosis));
}

std::string to_json(const Diagnosis& diagnosis) {
    Json environment = Json::object();
    for (const auto& [name, value] : diagnosis.environment) {
        environment[name] = value;
    }
    Json devices = Json::array();
    for (const DeviceDiagnosis& device : diagnosis.devices) {
        devices.push_back(json_of(device));
    }
    const Json all{{"version", version()},
                   {"ok", diagnosis.ok()},
                   {"cuda", json_of(diagnosis.cuda)},
                   {"opencl", json_of(diagnosis.opencl)},
                   {"display", json_of(diagnosis.display)},
                   {"glfw", json_of(diagnosis.glfw)},
                   {"settings", json_of(diagnosis.settings)},
                   {"environment", environment},
                   {"devices", devices}};
    // The environment need not be UTF-8.
    return all.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lightwell
