#pragma once

#include <lightwell/core/counters.hpp>
#include <lightwell/gl/context.hpp>
#include <lightwell/share/batch.hpp>
#include <lightwell/share/buffer.hpp>
#include <lightwell/share/copy.hpp>
#include <lightwell/share/doctor.hpp>
#include <lightwell/share/export.hpp>
#include <lightwell/share/framebuffer_reader.hpp>
#include <lightwell/share/import.hpp>
#include <lightwell/share/opencl.hpp>
#include <lightwell/share/ping_pong.hpp>
#include <lightwell/share/pixel_format_facts.hpp>
#include <lightwell/share/ring.hpp>
#include <lightwell/share/route.hpp>
#include <lightwell/share/rules.hpp>
#include <lightwell/share/texture.hpp>
