// Our side of Mesa's interop interface, against a stand-in for a hardware driver.

#include <sys/eventfd.h>

#include <cstring>

#include "export/fixture.hpp"
#include "share/export/mesa.hpp"

namespace lightwell::test {
namespace {

namespace mesa = share::mesa;

struct Driver {
    std::uint32_t version = 0;  ///< Of the export; the device query's is one more.
    mesa::Status status = mesa::Status::success;
    mesa::ObjectRequest exported{};
    std::vector<mesa::ObjectRequest> flushed{};
} driver;

mesa::Status fake_query(void*, void*, mesa::DeviceReply* reply) {
    reply->version = std::min(reply->version, driver.version + 1);
    reply->pci_segment = 1;
    reply->pci_bus = 0xC3;
    reply->pci_device = 4;
    reply->pci_function = 2;
    reply->vendor_id = 0x1002;
    reply->device_id = 0x73BF;
    reply->driver_data_size = 3;
    std::memcpy(reply->driver_data, "dev", 3);
    reply->uuid.fill(reply->version >= 3 ? 7 : 0);
    return driver.status;
}

mesa::Status fake_export(void*, void*, mesa::ObjectRequest* request, mesa::ObjectReply* reply) {
    driver.exported = *request;
    if (driver.status != mesa::Status::success) {
        return driver.status;
    }
    request->version = reply->version = std::min(reply->version, driver.version);
    reply->descriptor = memfd_of(pattern(8192, 3)).release();
    reply->driver_data_size = 6;
    std::memcpy(request->driver_data, "tiling", 6);
    if (request->target == GL_ARRAY_BUFFER) {
        reply->offset = 512;  // A small buffer shares an allocation with others.
        reply->size = 364;
        return driver.status;
    }
    reply->internal_format = GL_RGBA8;
    if (reply->version >= 2) {
        reply->stride = 256;
        reply->modifier = 0x0200000000000901;
    }
    return driver.status;
}

mesa::Status fake_flush(void*, void*, unsigned count, mesa::ObjectRequest* requests, void* out) {
    driver.flushed.assign(requests, requests + count);
    if (requests->version < 2) {
        *static_cast<GLsync*>(out) = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    } else if (int* fence = static_cast<mesa::FlushReply*>(out)->fence) {
        *fence = eventfd(1, 0);
    }
    return driver.status;
}

class MesaStandIn : public ExportTest {
public:
    MesaStandIn() {
        driver = {.version = 2};
        mesa::stand_in() = {fake_query, fake_export, fake_flush, true};
    }
    ~MesaStandIn() override { mesa::stand_in().reset(); }

    Objects objects;
    const GLuint texture = objects.filled(GL_TEXTURE_2D, 4);
};

TEST_F(MesaStandIn, ForwardsTheDeviceQuery) {
    const DeviceInfo info = query_device(context);
    EXPECT_EQ(info.pci, (PciAddress{1, 0xC3, 4, 2}));
    EXPECT_EQ(info.vendor_id, 0x1002U);
    EXPECT_EQ(info.device_id, 0x73BFU);
    EXPECT_EQ(info.uuid->back(), 7);
    EXPECT_EQ(info.driver_data, (Bytes{'d', 'e', 'v'}));
    driver.version = 0;
    EXPECT_TRUE(query_device(context).driver_data.empty());
    driver.status = mesa::Status::unsupported;
    EXPECT_FALSE(query_device(context).vendor_id);
}

TEST_F(MesaStandIn, ExportsAnyObjectInPlace) {
    const auto exported =
        Export::of(context, GL_TEXTURE_2D, texture, {.level = 1, .access = Access::overwrite});
    EXPECT_EQ(std::tuple(driver.exported.version, driver.exported.name, driver.exported.level,
                         driver.exported.usage),
              std::tuple(2U, texture, 1U, mesa::Usage::write_only));
    const MemoryLayout& layout = exported.layout();
    EXPECT_FALSE(exported.is_shadow());
    EXPECT_EQ(layout.kind, DescriptorKind::dma_buf);
    EXPECT_EQ(std::tuple(layout.width, layout.height, layout.levels, layout.stride, layout.size),
              std::tuple(6, 3, 4, 256, 8192));
    EXPECT_EQ(layout.modifier, 0x0200000000000901U);
    EXPECT_TRUE(std::ranges::equal(exported.driver_data(), std::string_view("tiling")));
    EXPECT_TRUE(closes_on_exec(exported.descriptor()));
    EXPECT_TRUE(
        fails_with(ErrorKind::unavailable, "driver's own order", [&] { (void)import(exported); }));

    const auto buffer = Export::of(context, GL_ARRAY_BUFFER, objects.filled(GL_ARRAY_BUFFER));
    const Bytes all = pattern(8192, 3);
    EXPECT_EQ(get(import(buffer)), Bytes(&all[512], &all[512 + 364]));
}

TEST_F(MesaStandIn, FlushesInOneCallWithAFence) {
    const std::int64_t before = open_descriptors();
    {
        const std::array exports{
            Export::of(context, GL_TEXTURE_2D, texture),
            Export::of(context, GL_ARRAY_BUFFER, objects.filled(GL_ARRAY_BUFFER))};
        const Fence fence = Export::flush(exports, {.fence = true});
        ASSERT_EQ(driver.flushed.size(), 2U);
        EXPECT_EQ(driver.flushed[1].target, GLenum{GL_ARRAY_BUFFER});
        EXPECT_EQ(fence.kind, FenceKind::sync_file);
        EXPECT_TRUE(closes_on_exec(fence.descriptor));
        import(exports[1]).wait(fence, Stream::cpu());
        EXPECT_EQ(Export::flush(exports).kind, FenceKind::none);
    }
    EXPECT_EQ(open_descriptors(), before);

    mesa::stand_in()->has_fences = false;
    EXPECT_EQ(Export::of(context, GL_TEXTURE_2D, texture).flush({.fence = true}).kind,
              FenceKind::none);
}

TEST_F(MesaStandIn, AgreesOnAnOlderVersion) {
    driver.version = 1;
    const auto exported = Export::of(context, GL_TEXTURE_2D, texture);
    EXPECT_EQ(std::tuple(exported.layout().width, exported.layout().stride), std::tuple(13, 0));
    EXPECT_EQ(exported.layout().modifier, unknown_modifier);
    EXPECT_EQ(exported.flush({.fence = true}).kind, FenceKind::none);
    EXPECT_EQ(driver.flushed.at(0).version, 1U);

    driver.version = 2;
    mesa::stand_in()->flush = nullptr;
    Export::of(context, GL_TEXTURE_2D, texture).flush();
    EXPECT_EQ(driver.exported.version, 1U);
}

TEST_F(MesaStandIn, ReportsTheDriversRefusals) {
    const auto attempt = [&] { return Export::of(context, GL_TEXTURE_2D, texture); };
    for (const auto& [status, fault] :
         {std::pair(mesa::Status::invalid_object, ExportFault::invalid_object),
          {mesa::Status::invalid_level, ExportFault::invalid_level},
          {mesa::Status::out_of_host_memory, ExportFault::unsupported},
          {mesa::Status::invalid_version, ExportFault::unsupported}}) {
        driver.status = status;
        EXPECT_TRUE(is_refused(fault, "Mesa", attempt));
    }
    driver.status = mesa::Status::out_of_resources;
    EXPECT_TRUE(fails_with(ErrorKind::out_of_memory, "Mesa", attempt));
    EXPECT_TRUE(is_refused(ExportFault::unsupported, "ask for a dma-buf", [&] {
        return Export::of(context, GL_TEXTURE_2D, texture, {.kind = DescriptorKind::memfd});
    }));

    const GLuint no_level_zero = objects.empty(GL_TEXTURE_2D);
    Objects::specify(GL_TEXTURE_2D, 3, 3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 3);
    EXPECT_TRUE(is_refused(ExportFault::unsupported, "no level 0", [&] {
        return Export::of(context, GL_TEXTURE_2D, no_level_zero, {.level = 3});
    }));
}

}  // namespace
}  // namespace lightwell::test
