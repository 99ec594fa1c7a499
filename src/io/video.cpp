#include "io/video.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/io/output.hpp>
#include <lightwell/io/png.hpp>

#include "core/errors.hpp"
#include "io/child_process.hpp"

namespace lightwell::io {
namespace {

namespace fs = std::filesystem;

class NumberedPictures final : public VideoWriter {
public:
    explicit NumberedPictures(const fs::path& path)
        : folder_(absolute(path).parent_path()),
          before_(path.stem().native() + "-"),
          after_(path.extension()) {
        const std::string name = path.filename();
        for (std::size_t at = name.find('%'); at != std::string::npos;
             at = name.find('%', at + 1)) {
            const std::size_t end = name.find_first_not_of("0123456789", at + 1);
            if (end <= at + 3 && name[end] == 'd') {
                digits_ = end == at + 1 ? 1 : std::stoi(name.substr(at + 1));
                before_ = name.substr(0, at);
                after_ = name.substr(end + 1);
                break;
            }
        }
        check_writable(next_path());
    }

    [[nodiscard]] bool keeps_transparency() const override { return true; }
    void write(const ArrayView& rgba) override {
        write_png(next_path(), rgba);
        ++count_;
    }
    void finish() override {
        // Whatever reads the pictures in order would take them for this recording's end.
        if (std::error_code ignored; count_ > 0 && is_regular_file(next_path(), ignored)) {
            core::warn(fmt::format("{} and any pictures after it are left from an older recording",
                                   core::quote(next_path().native())));
        }
    }

private:
    [[nodiscard]] fs::path next_path() const {
        return folder_ / fmt::format("{}{:0{}}{}", before_, count_, digits_, after_);
    }

    fs::path folder_;
    std::string before_;
    std::string after_;
    int digits_ = 6;
    std::int64_t count_ = 0;
};

struct Encoder {
    std::string_view ending;
    std::string_view name;
    std::string_view options;
};

/// The best first, for each ending. Builds of ffmpeg that leave out the GPL's parts lack libx264.
constexpr auto encoders = std::to_array<Encoder>({
    {".mp4", "libx264", "-crf 18 -preset veryfast"},
    {".mp4", "libopenh264", "-qmin 18 -qmax 18"},
    {".mp4", "mpeg4", "-q:v 2"},
    {".webm", "libvpx-vp9", "-crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1"},
    {".gif", "gif", ""},
});

/// Players take untagged video for BT.601 or BT.709 by its size, so the colours are spelled out.
/// From ffmpeg 7.1 on, an encoder takes them only from the frames, and not from its options.
constexpr std::string_view to_bt709 =
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// ffmpeg's options for the filters and the container, between spaces.
std::string output_options(std::string_view ending, std::int64_t width, std::int64_t height) {
    if (ending == ".gif") {
        // A palette for each frame, as one for all would hold the whole video in memory.
        return "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif";
    }
    if (ending == ".webm") {
        return fmt::format("-vf {} -f webm", to_bt709);
    }
    // The H.264 that every player knows has even sides, so an odd one repeats its last pixel.
    return fmt::format(
        "-vf format=gbrp,pad={}:{},fillborders=right={}:bottom={}:mode=smear,{} "
        "-movflags +faststart -f mp4",
        width + width % 2, height + height % 2, width % 2, height % 2, to_bt709);
}

/// The command that reads frames from its input. `output` holds words between spaces.
std::vector<std::string> ffmpeg_command(const fs::path& program, std::int64_t width,
                                        std::int64_t height, double fps, std::string_view output) {
    const std::string all = fmt::format(
        "-nostdin -loglevel level+error -y -f rawvideo -pixel_format rgb0 -video_size {}x{} "
        "-framerate {:f} -i pipe:0 {}",
        width, height, fps, output);
    std::vector<std::string> words{program};
    for (std::string_view rest = all; !rest.empty();) {
        words.emplace_back(rest.substr(0, rest.find(' ')));
        rest.remove_prefix(std::min(words.back().size() + 1, rest.size()));
    }
    return words;
}

std::string_view first_line(std::string_view text) {
    return text.substr(0, text.find_first_of("\r\n"));
}

/// ffmpeg's status can be 0 after a full disk, and a loader's warnings may come before its own.
std::string first_error(std::string_view printed) {
    constexpr std::size_t tag_length = 8;
    const std::size_t at = std::min(printed.find("[error] "), printed.find("[fatal] "));
    return std::string(at < printed.size() ? first_line(printed.substr(at + tag_length)) : "");
}

/// Waits for ffmpeg, and returns how it failed; empty if it did not.
std::string finish_ffmpeg(ChildProcess& process) {
    const std::string ending = process.finish();
    const std::string printed = process.printed();
    if (const std::string error = first_error(printed); !error.empty()) {
        return "ffmpeg says: " + error;
    }
    return ending.empty()
               ? ""
               : fmt::format("ffmpeg failed: {}", printed.empty() ? ending : first_line(printed));
}

/// Returns how it failed to encode a frame. ffmpeg also lists encoders whose library is a stub.
std::string try_encoder(const fs::path& program, const Encoder& encoder) {
    constexpr std::int64_t side = 32;
    ChildProcess process(
        ffmpeg_command(program, side, side, 30, fmt::format("-c:v {} -f null -", encoder.name)));
    (void)process.write(std::vector<std::byte>(side * side * 4));
    return finish_ffmpeg(process);
}

class Ffmpeg final : public VideoWriter {
public:
    Ffmpeg(const fs::path& path, std::string ending, double fps)
        : name_(core::quote(path.native())), ending_(std::move(ending)), fps_(fps) {
        const std::optional<fs::path> found = find_program("ffmpeg");
        if (!found) {
            core::fail(ErrorKind::unavailable,
                       "cannot record {}: the ffmpeg program is not on PATH; install it, or end "
                       "the name in .png for numbered pictures",
                       name_);
        }
        program_ = *found;
        check_writable(path);
        path_ = absolute(path);
        choose_encoder();
    }

    [[nodiscard]] bool keeps_transparency() const override { return false; }

    void write(const ArrayView& rgba) override {
        const std::int64_t width = rgba.shape[1];
        const std::int64_t height = rgba.shape[0];
        if (!process_) {
            start(width, height);
        }
        if (!process_->write({static_cast<const std::byte*>(rgba.data),
                              static_cast<std::size_t>(width * height * 4)}) ||
            !first_error(process_->printed()).empty()) {
            finish();
            core::fail(ErrorKind::io, "cannot record {}: ffmpeg has ended early", name_);
        }
    }

    void finish() override {
        if (const std::string failure = process_ ? finish_ffmpeg(*process_) : "";
            !failure.empty()) {
            core::fail(ErrorKind::io, "cannot record {}: {}", name_, failure);
        }
    }

private:
    void choose_encoder() {
        std::string first_failure;
        for (const Encoder& encoder : encoders) {
            if (encoder.ending != ending_) {
                continue;
            }
            const std::string failure = try_encoder(program_, encoder);
            if (failure.empty()) {
                encoder_ = encoder;
                break;
            }
            first_failure = first_failure.empty() ? failure : first_failure;
        }
        if (encoder_.name.empty()) {
            core::fail(ErrorKind::io, "cannot record {}: {}", name_, first_failure);
        }
        if (encoder_.name == "mpeg4") {
            core::warn(fmt::format(
                "{} will be MPEG-4 Part 2, which browsers do not play, as this ffmpeg has neither "
                "libx264 nor libopenh264; install one that has, or end the name in .webm",
                name_));
        }
    }

    void start(std::int64_t width, std::int64_t height) {
        std::vector<std::string> arguments =
            ffmpeg_command(program_, width, height, fps_,
                           fmt::format("{} -c:v {} {}", output_options(ending_, width, height),
                                       encoder_.name, encoder_.options));
        // With this prefix no name is an option, or another of ffmpeg's protocols.
        arguments.push_back("file:" + path_.native());
        process_.emplace(std::move(arguments));
    }

    std::string name_;
    std::string ending_;
    double fps_;
    fs::path program_;
    fs::path path_;
    Encoder encoder_;
    std::optional<ChildProcess> process_;
};

}  // namespace

std::unique_ptr<VideoWriter> VideoWriter::open(const fs::path& path, double fps) {
    std::string ending = path.extension();
    std::transform(ending.begin(), ending.end(), ending.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    if (ending != ".mp4" && ending != ".webm" && ending != ".gif" && ending != ".png") {
        core::fail(ErrorKind::invalid_argument,
                   "a recording's name ends in .mp4, .webm, .gif or .png, and {} does not",
                   core::quote(path.native()));
    }
    // A GIF counts in hundredths of a second, and browsers slow down a frame of just one.
    const int fastest = ending == ".gif" ? 50 : 240;
    if (!(fps >= 0.01 && fps <= fastest)) {
        core::fail(ErrorKind::invalid_argument,
                   "a {} recording has from 0.01 to {} frames a second, not {}", ending, fastest,
                   fps);
    }
    if (ending == ".png") {
        return std::make_unique<NumberedPictures>(path);
    }
    return std::make_unique<Ffmpeg>(path, ending, fps);
}

}  // namespace lightwell::io
