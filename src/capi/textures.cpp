// Writing and reading a shared texture.

#include "capi/sharing.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

static_assert(static_cast<int>(ChannelAxis::last) == LIGHTWELL_CHANNELS_LAST &&
              static_cast<int>(ChannelAxis::none) == LIGHTWELL_CHANNELS_NONE);

/// What one call's handle and options stand for.
class Transfer {
public:
    Transfer(lightwell_shared texture, const lightwell_transfer_options* options)
        : object_(find<SharedObject>(texture)), asked_(read_or_default(options, "options")) {
        if (!std::holds_alternative<Texture>(object_->shared)) {
            throw Failure(LIGHTWELL_INVALID_HANDLE,
                          fmt::format("handle {:#x} is a buffer, not a texture", texture));
        }
        require_known_flags(asked_.flags, LIGHTWELL_TRANSFER_FULL_RANGE, "options.flags");
        if (!has(LIGHTWELL_TRANSFER_PART) && (asked_.x != 0 || asked_.y != 0)) {
            reject("`options.x` and `options.y` need the flag LIGHTWELL_TRANSFER_PART");
        }
    }

    [[nodiscard]] const Texture& texture() const { return std::get<Texture>(object_->shared); }

    [[nodiscard]] TransferOptions options() const {
        return {.level = asked_.level,
                .layer = asked_.layer,
                .at = has(LIGHTWELL_TRANSFER_PART) ? std::optional(TexelOffset{asked_.x, asked_.y})
                                                   : std::nullopt,
                .flip = has(LIGHTWELL_TRANSFER_FLIP),
                .order = has(LIGHTWELL_TRANSFER_BGR) ? ChannelOrder::bgr : ChannelOrder::rgb,
                .channel_axis =
                    to_enum(asked_.channel_axis, ChannelAxis::none, "LIGHTWELL_CHANNELS_ axis"),
                .normalize = !has(LIGHTWELL_TRANSFER_UNNORMALIZED)};
    }

    [[nodiscard]] YuvEncoding encoding() const {
        const bool is_full = has(LIGHTWELL_TRANSFER_FULL_RANGE);
        switch (asked_.yuv_matrix) {
            case LIGHTWELL_YUV_BT709: return {YuvMatrix::bt709, is_full};
            case LIGHTWELL_YUV_BT601: return {YuvMatrix::bt601, is_full};
            case LIGHTWELL_YUV_BT2020: return {YuvMatrix::bt2020, is_full};
            default: reject("{} is not a LIGHTWELL_YUV_ matrix", asked_.yuv_matrix);
        }
    }

    /// The array, or for one of OpenCL's a copy that has an address.
    [[nodiscard]] opencl::Fetched source(const lightwell_array* theirs,
                                         std::string_view name) const {
        const auto array = read(theirs, name);
        return array.device_kind == LIGHTWELL_DEVICE_OPENCL
                   ? object_->bridge.fetch(to_opencl_view(array))
                   : opencl::Fetched{to_view(array)};
    }

private:
    [[nodiscard]] bool has(std::uint32_t flag) const { return (asked_.flags & flag) != 0; }

    std::shared_ptr<SharedObject> object_;
    lightwell_transfer_options asked_;
};

}  // namespace

lightwell_status lightwell_texture_write(lightwell_shared texture, const lightwell_array* array,
                                         const lightwell_transfer_options* options) {
    return guarded([&] {
        const Transfer transfer(texture, options);
        transfer.texture().write(transfer.source(array, "array"), transfer.options());
    });
}

lightwell_status lightwell_texture_write_nv12(lightwell_shared texture, const lightwell_array* luma,
                                              const lightwell_array* chroma,
                                              const lightwell_transfer_options* options) {
    return guarded([&] {
        const Transfer transfer(texture, options);
        transfer.texture().write_nv12(transfer.source(luma, "luma"),
                                      transfer.source(chroma, "chroma"), transfer.encoding(),
                                      transfer.options());
    });
}

lightwell_status lightwell_texture_read(lightwell_shared texture, const lightwell_array* array,
                                        const lightwell_transfer_options* options) {
    return guarded([&] {
        const Transfer transfer(texture, options);
        const MutableArrayView target = to_view(read(array, "array"));
        if (target.stream.kind() == DeviceKind::opencl) {
            throw Failure(LIGHTWELL_UNSUPPORTED,
                          "a texture cannot be read into an OpenCL array; map it for the queue");
        }
        transfer.texture().read(target, transfer.options());
    });
}
